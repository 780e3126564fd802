package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.source.PatchedSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles a user's C program against the headers that a kernel exports. It never runs it. */
public final class ProgramCompiler {
  private static final String EXPORTED = "usr/include";
  private static final String TOOLS = "tools/include";
  private static final String SELFTESTS = "tools/testing/selftests";
  private static final int MAX_ERRORS = 5;

  /** Where a test keeps its own headers. */
  private static final List<String> NEARBY_FOLDERS = List.of("", "include", "../include");

  /** Tests and reproducers are often sloppy C that GCC accepts. */
  private static final List<String> FLAGS =
      List.of(
          "-std=gnu11",
          "-O1",
          "-static",
          "-pthread",
          "-s",
          "-w",
          "-D_GNU_SOURCE=",
          "-Wno-error=implicit-function-declaration",
          "-Wno-error=implicit-int",
          "-Wno-error=int-conversion",
          "-Wno-error=incompatible-function-pointer-types",
          "-fno-caret-diagnostics",
          "-ferror-limit=" + MAX_ERRORS);

  private final BuildContext context;
  private final PatchedSource source;
  private final List<ModuleSource> modules;

  ProgramCompiler(BuildContext context, PatchedSource source, List<ModuleSource> modules) {
    this.context = context;
    this.source = source;
    this.modules = modules;
  }

  /** The static ELF file. {@code text} stands in for the content of {@code file}. */
  public byte[] compile(Path file, String text) {
    Path tree = source.tree().root();
    List<String> words = new ArrayList<>(List.of(context.toolchain().require("clang")));
    words.addAll(FLAGS);
    NEARBY_FOLDERS.forEach(
        near ->
            words.addAll(
                List.of("-iquote", file.toAbsolutePath().resolveSibling(near).toString())));
    words.addAll(List.of("-isystem", exportedHeaders().toString()));
    Stream.concat(
            modules.stream().flatMap(KernelHeaders::headerFolders),
            Stream.of(tree.resolve(SELFTESTS), tree.resolve(TOOLS)))
        .forEach(folder -> words.addAll(List.of("-idirafter", folder.toString())));
    try (Cache.Workspace scratch = context.cache().scratch()) {
      String name = "./" + file.getFileName();
      Files.writeString(scratch.dir().resolve(name), text);
      words.addAll(List.of("-o", "program", "-x", "c", name, "-lm"));
      Command.Result result = Command.of(words).in(scratch.dir()).run();
      if (!result.ok()) {
        throw OzzException.badInput(
            "cannot compile %s:\n%s\nMend it. If it needs flags or other files, link it with -static, and give ozz the result."
                .formatted(
                    file,
                    result.tail().stream()
                        .limit(2L * MAX_ERRORS)
                        .collect(Collectors.joining("\n"))));
      }
      return Files.readAllBytes(scratch.dir().resolve("program"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path exportedHeaders() {
    return context
        .entries()
        .entry(
            "uapi",
            source.identity(name -> name.contains("/uapi/")),
            "the kernel's headers",
            out -> {
              try (BuildTree tree = BuildTree.open(context, source, "headers")) {
                context.progress().status("Exporting the kernel's headers");
                tree.beginMake();
                new Kbuild(context, tree.dir(), "the kernel's headers", true)
                    .configure("headers", tree.dir().resolve(".config"));
                tree.endMake();
                FileTrees.copy(tree.dir().resolve(EXPORTED), out);
              }
            });
  }
}
