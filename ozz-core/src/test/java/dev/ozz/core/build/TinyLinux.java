package dev.ozz.core.build;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.Progress;
import dev.ozz.core.source.SourceFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A tree that looks like Linux to the builder, with its own cache, and builds in a moment. */
final class TinyLinux {
  static final String PIPE =
      IntStream.rangeClosed(1, 30)
          .mapToObj(line -> "sited line " + line + "\n")
          .collect(Collectors.joining());

  final Path home;
  final Path root;
  final List<String> notes = new ArrayList<>();

  TinyLinux(Path home) throws IOException {
    this.home = home;
    root = home.resolve("my linux");
    try (InputStream in = TinyLinux.class.getResourceAsStream("tiny.mk")) {
      String rules = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      source("Makefile", "LOG := " + home.resolve("compiled") + "\n" + rules);
    }
    source(
        "Kconfig", "config KASAN\nconfig KCOV\nconfig KCSAN\nconfig NET\nsource \"net/Kconfig\"\n");
    source("Kbuild", "obj-y += fs/\nobj-$(CONFIG_NET) += net/\n");
    source(
        "net/Kconfig",
        "if NET\nconfig TLS\n\tdepends on CRYPTO\nconfig RDS\nendif\nconfig CRYPTO\nconfig INET\n");
    source("net/Makefile", "obj-$(CONFIG_TLS) += tls/\n");
    source("net/tls/Makefile", "obj-$(CONFIG_TLS) += tls.o\ntls-y := main.o\n");
    source("net/tls/main.c", "");
    source("kernel/Makefile", "");
    source("arch/x86/Makefile", "");
    source("fs/Makefile", "obj-y := pipe.o open.o\n");
    source("fs/pipe.c", PIPE);
    source("fs/open.c", "sited open\n");
    file("pass/Empty.cpp", "");
    file("ozz/ozz-cc", "#!/bin/sh\n");
    file("ozz/runtime/runtime.c", "runtime\n");
    file("ozz/presets/required.config", "CONFIG_KASAN=y\nCONFIG_KCOV=y\n");
    file("ozz/presets/smoke.config", "CONFIG_KEYS=y\n");
    NativeSources.load("kernel").under("include").extractTo(home.resolve("ozz/include"));
  }

  void source(String name, String text) {
    AtomicFiles.write(root.resolve(name), text);
  }

  Path file(String name, String text) {
    AtomicFiles.write(home.resolve(name), text);
    return home.resolve(name);
  }

  static Progress noting(List<String> notes) {
    return new Progress() {
      @Override
      public void note(String message) {
        notes.add(message);
      }
    };
  }

  BuildContext context() {
    try {
      return new BuildContext(
          new Cache(home.resolve("cache")),
          noting(notes),
          Toolchain.standard(),
          "clang",
          NativeSources.inFolder(home.resolve("ozz")),
          NativeSources.inFolder(home.resolve("pass")),
          false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  KernelPlan plan(Path... configs) {
    return new KernelPlan(
        context(),
        new KernelSpec(root, "smoke", List.of(configs), List.of(), List.of(), List.of()));
  }

  KernelPlan patched(List<?> apply, List<?> revert) {
    return new KernelPlan(
        context(),
        new KernelSpec(root, "smoke", List.of(), names(apply), names(revert), List.of()));
  }

  private static List<String> names(List<?> patches) {
    return patches.stream().map(Object::toString).toList();
  }

  /** The objects made since the last call. */
  List<String> compiled() {
    List<String> objects = new SourceFolder(home).lines("compiled").orElse(List.of());
    FileTrees.delete(home.resolve("compiled"));
    return objects;
  }

  /** A diff that changes one line of {@link #PIPE}. */
  static String diff(int line, String replacement) {
    return """
        --- a/fs/pipe.c
        +++ b/fs/pipe.c
        @@ -%1$d,3 +%1$d,3 @@
         sited line %1$d
        -sited line %2$d
        +%4$s
         sited line %3$d
        """
        .formatted(line - 1, line, line + 1, replacement);
  }

  String git(String... arguments) {
    List<String> words =
        new ArrayList<>(List.of("git", "-c", "user.name=t", "-c", "user.email=t@example.org"));
    words.addAll(List.of(arguments));
    return Command.of(words).in(root).env("GIT_CONFIG_GLOBAL", "/dev/null").output();
  }

  void commit(String message) {
    git("add", "-A");
    git("commit", "-m", message);
  }
}
