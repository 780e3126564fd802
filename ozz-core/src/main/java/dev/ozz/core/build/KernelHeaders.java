package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.source.PatchedSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Compiles C against a kernel's own headers and those that its default config generates. */
public final class KernelHeaders implements AutoCloseable {
  private static final List<String> FOLDERS =
      List.of(
          "arch/x86/include",
          "arch/x86/include/generated",
          "include",
          "arch/x86/include/uapi",
          "arch/x86/include/generated/uapi",
          "include/uapi",
          "include/generated/uapi",
          ".",
          "include/linux");

  private final BuildContext context;
  private final BuildTree tree;
  private final List<Path> moduleFolders;

  /** LLVM's assembly, or else what the compiler said. */
  public record Outcome(boolean succeeded, List<String> lines) {}

  private KernelHeaders(BuildContext context, BuildTree tree, List<Path> moduleFolders) {
    this.context = context;
    this.tree = tree;
    this.moduleFolders = moduleFolders;
  }

  static KernelHeaders open(BuildContext context, PatchedSource source, List<ModuleSource> modules)
      throws IOException {
    BuildTree tree = BuildTree.open(context, source, "headers");
    try {
      context.progress().status("Generating the kernel's headers");
      Kbuild kbuild = new Kbuild(context, tree.dir(), "the kernel's headers", true);
      Path config = tree.dir().resolve(".config");
      tree.beginMake();
      kbuild.configure("defconfig", config);
      kbuild.configure("prepare0", config);
      tree.endMake();
      return new KernelHeaders(
          context, tree, modules.stream().flatMap(KernelHeaders::headerFolders).toList());
    } catch (IOException | RuntimeException e) {
      tree.close();
      throw e;
    }
  }

  /** A header may be named from any folder above it. */
  static Stream<Path> headerFolders(ModuleSource module) {
    Path root = module.folder().toAbsolutePath().normalize();
    return module.fileNames().stream()
        .filter(name -> name.endsWith(".h"))
        .flatMap(
            name ->
                Stream.iterate(root.resolve(name), path -> !path.equals(root), Path::getParent)
                    .map(Path::getParent))
        .distinct()
        .sorted();
  }

  public boolean has(String header) {
    return FOLDERS.stream()
        .anyMatch(folder -> Files.exists(tree.dir().resolve(folder).resolve(header)));
  }

  /** {@code includeFolders} are absolute, or relative to the kernel's source. */
  public Outcome compile(String source, List<String> includeFolders) {
    List<String> words = new ArrayList<>(List.of(context.toolchain().require("clang")));
    words.addAll(
        List.of(
            "-w", "-O0", "-std=gnu11", "-nostdinc", "-ferror-limit=0", "-fno-caret-diagnostics"));
    words.addAll(
        List.of("-D__KERNEL__", "-DKBUILD_MODNAME=\"ozz\"", "-include", "linux/kconfig.h"));
    words.addAll(List.of("-include", "linux/compiler_types.h"));
    Stream.of(FOLDERS, includeFolders, moduleFolders)
        .flatMap(List::stream)
        .forEach(folder -> words.add("-I" + folder));
    words.addAll(List.of("-S", "-emit-llvm", "-o", "-", "-x", "c", "-"));
    try (Cache.Workspace scratch = context.cache().scratch()) {
      List<String> lines = new ArrayList<>();
      Path file = Files.writeString(scratch.dir().resolve("source"), source);
      return new Outcome(
          Command.of(words).in(tree.dir()).input(file).onLine(lines::add).run().ok(), lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    tree.close();
  }
}
