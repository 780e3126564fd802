package dev.ozz.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.Tools;
import dev.ozz.core.source.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a module's own Makefile calls the kernel's, which is seen by running it up to that call.
 *
 * @param folder the subfolder that it builds, if any
 * @param variables the assignments on the command line, apart from those that choose the tools
 * @param environment what the Makefile exports
 */
record WrapperCall(String folder, List<String> variables, Map<String, String> environment) {
  /**
   * Stands in for make. It fails at the kernel's call, so that no later step such as insmod runs.
   */
  static final String RECORDER =
      """
      #!/bin/sh
      case " $* " in
      *" M="*" clean "* | *" clean "*" M="*) exit 0 ;;
      *" M="* | *" SUBDIRS="*)
        printf '%s\\0' "$@" >"$OZZ_CALL.arguments"
        env -0 >"$OZZ_CALL.environment"
        exit 1 ;;
      esac
      exec "$OZZ_MAKE" "$@" MAKE=make
      """;

  /** These are for ozz or make to set. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?s)(?:[MOVCW]|SUBDIRS|ARCH|CROSS_COMPILE|LLVM\\w*|(?:HOST)?(?:CC|CXX|LD|AR|NM|STRIP|OBJ\\w+)|KBUILD_(?!MODPOST)\\w+|KERNELRELEASE|KERNELVERSION"
              + "|MAKE\\w*|MFLAGS|PATH|SHELL|OZZ_\\w+)=.*");

  /** {@code copy} may be changed, as by a rule that makes a header. */
  static WrapperCall record(Path copy, Path scratch) throws IOException {
    Path bin = Files.createDirectory(scratch.resolve("bin"));
    BuildTree.write(bin.resolve("make"), RECORDER.getBytes(UTF_8));
    for (String tool : List.of("sudo", "insmod", "rmmod", "modprobe")) {
      // What the Makefile would do to the running kernel is not wanted.
      BuildTree.write(bin.resolve(tool), "#!/bin/sh\n".getBytes(UTF_8));
    }
    Path call = scratch.resolve("call");
    Command.of("make", "MAKE=make")
        .in(copy)
        .keepEnv(name -> name.equals("LC_ALL"))
        .env("PATH", bin + ":" + System.getenv("PATH"))
        .env("PWD", copy.toString())
        .env("OZZ_MAKE", Tools.require("make").toString())
        .env("OZZ_CALL", call.toString())
        .run();
    List<String> arguments = assignments(Path.of(call + ".arguments"));
    Map<String, String> environment = new TreeMap<>();
    assignments(Path.of(call + ".environment")).stream()
        .filter(RESERVED.asMatchPredicate().negate())
        .map(word -> word.split("=", 2))
        .forEach(parts -> environment.put(parts[0], parts[1]));
    // The shell that Kbuild starts would reset it.
    String home = environment.getOrDefault("PWD", copy.toString());
    return new WrapperCall(
        folderOf(arguments, copy),
        Stream.concat(
                Stream.of("PWD=" + home),
                arguments.stream().filter(RESERVED.asMatchPredicate().negate()))
            .toList(),
        environment);
  }

  private static String folderOf(List<String> arguments, Path copy) {
    return arguments.stream()
        .filter(word -> word.startsWith("M="))
        .map(word -> copy.resolve(word.substring(2)).normalize())
        .filter(folder -> folder.startsWith(copy))
        .map(folder -> copy.relativize(folder).toString())
        .findFirst()
        .orElse("");
  }

  private static List<String> assignments(Path file) throws IOException {
    return Stream.of(new String(Manifest.read(file), UTF_8).split("\0", -1))
        .filter(word -> word.matches("(?s)\\w[\\w.-]*[+:]?=.*"))
        .toList();
  }
}
