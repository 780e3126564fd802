package dev.ozz.core.build;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.site.SiteFiles;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.PatchedSource;
import dev.ozz.core.source.SourceFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A cache entry that holds one kernel, without the executor and out-of-tree modules. */
record KernelImage(String key, Path dir) {
  static final String SITES = "sites";

  /** What out-of-tree modules are built against. The build tree itself moves on. */
  private static final Pattern HEADERS =
      Pattern.compile(
          "(?:include|scripts|ozz-overlay|arch/x86/include)/.*(?<!\\.o|\\.cmd)|arch/x86/Makefile.*"
              + "|kernel/ozz/.*\\.(?:h|def)|tools/objtool/objtool|ozz-cc|Makefile|\\.config"
              + "|Module\\.symvers");

  /** KASAN's checks inside lockdep would be the largest cost of a kernel that has both. */
  private static final List<String> TARGETS =
      List.of("KASAN_SANITIZE_lockdep.o=n", "vmlinux", "modules");

  /**
   * Older kernels let KASAN into the C code of the PVH entry, which runs before there is shadow
   * memory. That file must not call the instrumented memcmp() either.
   */
  private static final List<String> BARE_PVH_ENTRY =
      List.of(
          "KASAN_SANITIZE_enlighten.o=n",
          "KCOV_INSTRUMENT_enlighten.o=n",
          "CFLAGS_KASAN_NOSANITIZE=$(if $(filter %/enlighten.o,$@),,-fno-builtin)");

  /** A line through the object counts of the two presets; only the progress bar uses it. */
  private static final double OBJECTS_PER_OPTION = 3.9;

  private static final int OPTIONS_WITHOUT_OBJECTS = 310;

  static KernelImage build(
      BuildContext context, KernelSpec spec, PatchedSource source, Path config) {
    String key =
        new Hash()
            .add(source.identity(file -> true))
            .addFile(config)
            .add(context.instrumentation())
            .add(context.kernel().filter(name -> !name.startsWith("presets/")).hash())
            .hex();
    return new KernelImage(
        key,
        context
            .entries()
            .entry(
                "kernel",
                key,
                "this kernel",
                entry -> {
                  NativeTools.pass(context);
                  try (BuildTree tree = BuildTree.open(context, source, spec.preset())) {
                    compile(context, spec, tree, config, makeArguments(source));
                    publish(context, tree, entry);
                  }
                }));
  }

  private static List<String> makeArguments(PatchedSource source) {
    boolean bare =
        source.lines("arch/x86/platform/pvh/Makefile").orElse(List.of()).stream()
            .anyMatch(line -> line.startsWith("KASAN_SANITIZE"));
    return bare ? TARGETS : Stream.concat(BARE_PVH_ENTRY.stream(), TARGETS.stream()).toList();
  }

  Path vmlinux() {
    return dir.resolve("vmlinux");
  }

  Path config() {
    return dir.resolve("config");
  }

  Path headers() {
    return dir.resolve("headers");
  }

  /** The files that sites name, as they were built. */
  SourceFolder source() {
    return new SourceFolder(dir.resolve("source"));
  }

  private static void compile(
      BuildContext context, KernelSpec spec, BuildTree tree, Path config, List<String> arguments)
      throws IOException {
    Path current = tree.dir().resolve(".config");
    if (!Files.exists(current) || Files.mismatch(config, current) >= 0) {
      Files.write(current, Files.readAllBytes(config));
    }
    tree.beginMake();
    boolean chosen = !spec.withModules(List.of()).equals(KernelSpec.smoke());
    new Kbuild(context, tree.dir(), "the kernel", chosen)
        .compile(arguments, Map.of(), progress(context, tree, config));
    tree.endMake();
  }

  private static IntConsumer progress(BuildContext context, BuildTree tree, Path config)
      throws IOException {
    if (Files.exists(tree.dir().resolve("vmlinux"))) {
      context.progress().note("Rebuilding what changed in the kernel");
      return objects -> context.progress().status("Rebuilding the kernel: " + objects + " objects");
    }
    context.progress().note("Building the kernel. This takes minutes, and the result is cached.");
    long options = Files.readAllLines(config).stream().filter(l -> l.matches(".*=[ym]")).count();
    long estimate = (long) (OBJECTS_PER_OPTION * (options - OPTIONS_WITHOUT_OBJECTS));
    long earlier = FileTrees.files(tree.dir()).stream().filter(f -> f.endsWith(".o")).count();
    return objects -> {
      long done = earlier + objects;
      context.progress().step("Building the kernel", done, Math.max(estimate, done + 1));
    };
  }

  private static void publish(BuildContext context, BuildTree tree, Path entry) throws IOException {
    context.progress().status("Saving the kernel");
    KernelImage image = new KernelImage("", entry);
    List<Path> objects = new ArrayList<>();
    Command.of(context.toolchain().require("llvm-ar"), "t", "vmlinux.a")
        .in(tree.dir())
        .output()
        .lines()
        .forEach(object -> objects.add(tree.dir().resolve(object)));
    objects.addAll(ModuleFiles.publish(tree.dir(), entry));
    SiteFiles.concatenate(objects, entry.resolve(SITES));
    SiteTable sites = SiteFiles.load(List.of(entry.resolve(SITES)));
    if (sites.size() == 0 && !context.baseline()) {
      throw OzzException.environment(
          "the compiler left out ozz's instrumentation: the kernel has no sites. Check that %s can"
                  .formatted(context.toolchain().name("clang"))
              + " load pass plugins, and run `ozz doctor`.");
    }
    for (String file : sites.files()) {
      if (SourceFolder.staysInside(file) && Files.exists(tree.dir().resolve(file))) {
        tree.export(file, image.source().root());
      }
    }
    for (String file : FileTrees.files(tree.dir())) {
      if (HEADERS.matcher(file).matches()) {
        tree.export(file, image.headers());
      }
    }
    Files.copy(tree.dir().resolve("vmlinux"), image.vmlinux());
    Files.copy(tree.dir().resolve(".config"), image.config());
  }
}
