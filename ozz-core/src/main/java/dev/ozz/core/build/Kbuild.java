package dev.ozz.core.build;

import dev.ozz.core.base.BuildFailure;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/**
 * Runs make in a kernel tree.
 *
 * @param subject what is being made, for messages
 * @param usersInput whether the user chose any of the input, and so may be the cause of a failure
 */
record Kbuild(BuildContext context, Path tree, String subject, boolean usersInput) {
  static final String WRAPPER = "ozz-cc";

  /** Any other variable, such as ARCH or KCFLAGS, would change the kernel but not its key. */
  private static final Set<String> INHERITED =
      Set.of("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "LC_ALL", "OZZ_WERROR");

  private static final Pattern OBJECT = Pattern.compile("  (?:CC|AS)(?: \\[M])? +\\S+\\.o");
  private static final Pattern ERROR = Pattern.compile("(?i)\\berror:|\\*\\*\\*");
  private static final int ERROR_LINES = 20;

  /** Runs a config target on {@code config}, with the plain compiler. */
  void configure(String target, Path config) {
    run(make(List.of(target)).env("KCONFIG_CONFIG", config.toString()), objects -> {});
  }

  /** Compiles with the pass, and reports the number of objects so far. */
  void compile(List<String> arguments, Map<String, String> environment, IntConsumer onObjects) {
    List<String> all = new ArrayList<>(List.of("CC=" + tree.resolve(WRAPPER)));
    all.addAll(arguments);
    Command make = context.baseline() ? make(all).env("OZZ_BASELINE", "yes") : make(all);
    environment.forEach(make::env);
    run(
        make.env("OZZ_CLANG", context.toolchain().require("clang"))
            .env("OZZ_PASS", NativeTools.pass(context).toString())
            .env("OZZ_TREE", tree.toString()),
        onObjects);
  }

  /** The objects of the module {@code stem}, which Kbuild lists in {@code stem.mod}. */
  static List<Path> objectsOf(Path folder, String stem) throws IOException {
    return Pattern.compile("\\s+")
        .splitAsStream(Files.readString(folder.resolve(stem + ".mod")).strip())
        .map(folder::resolve)
        .toList();
  }

  /** The modules built in {@code folder}, each as a path without its extension. */
  static List<String> moduleStems(Path folder) throws IOException {
    Path order = folder.resolve("modules.order");
    return Files.exists(order)
        ? Files.readAllLines(order).stream().map(line -> line.replaceFirst("\\.k?o$", "")).toList()
        : List.of();
  }

  private Command make(List<String> arguments) {
    if (!Toolchain.canBuildIn(tree)) {
      throw OzzException.environment(
          "the kernel's makefiles cannot build in %s, because of a space or symbol in that path."
                  .formatted(context.cache().root())
              + " Set XDG_CACHE_HOME to a folder with a plain name.");
    }
    List.of("flex", "bison", "bc").forEach(Tools::require);
    context.toolchain().require("ld.lld");
    List<String> words = new ArrayList<>();
    words.addAll(List.of("make", "-j" + Runtime.getRuntime().availableProcessors()));
    words.addAll(List.of("ARCH=x86_64", "LLVM=" + context.toolchain().llvm()));
    words.addAll(arguments);
    return Command.of(words)
        .in(tree)
        .keepEnv(INHERITED::contains)
        .env("KBUILD_BUILD_TIMESTAMP", "Thu Jan  1 00:00:00 UTC 1970")
        .env("KBUILD_BUILD_USER", "ozz")
        .env("KBUILD_BUILD_HOST", "ozz")
        .env("KBUILD_BUILD_VERSION", "1");
  }

  private void run(Command make, IntConsumer onObjects) {
    Path log = context.cache().log("make");
    AtomicInteger objects = new AtomicInteger();
    List<String> errors = new ArrayList<>();
    Command.Result result =
        make.log(log)
            .onLine(
                line -> {
                  if (OBJECT.matcher(line).matches()) {
                    onObjects.accept(objects.incrementAndGet());
                  } else if (errors.size() < ERROR_LINES
                      && (!errors.isEmpty() || ERROR.matcher(line).find())) {
                    errors.add(line);
                  }
                })
            .run();
    if (!result.ok()) {
      throw BuildFailure.of(
          "cannot build " + subject,
          errors.isEmpty() ? result.tail() : errors,
          usersInput,
          "The whole log is %s. %s"
              .formatted(
                  log,
                  usersInput
                      ? "Mend the source, patch or config that it points to."
                      : "Run `ozz doctor` to check this machine."));
    }
  }
}
