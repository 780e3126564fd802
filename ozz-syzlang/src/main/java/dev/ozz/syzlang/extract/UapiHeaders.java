package dev.ozz.syzlang.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.syzlang.SyzlangException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles and runs small C programs against a kernel tree's UAPI headers, which it only reads. */
public final class UapiHeaders {
  /** The name that the C source has in the compiler's messages. */
  public static final String SOURCE_NAME = "probe.c";

  private static final String SYSCALL_TABLE = "arch/x86/entry/syscalls/syscall_64.tbl";

  /** What installing the headers would strip from them. */
  private static final String ANNOTATIONS =
      """
      #define __user
      #define __force
      #define __iomem
      #define __attribute_const__
      #define __packed __attribute__((packed))
      """;

  /** What a program printed, or else what the compiler said. */
  public record Outcome(boolean succeeded, String output) {}

  private final Path tree;
  private final Path scratch;
  private final String compiler;

  /** Writes the headers that a kernel build would generate into {@code scratch}. */
  public UapiHeaders(Path tree, Path scratch, String compiler) throws IOException {
    this.tree = tree.toAbsolutePath();
    this.scratch = scratch.toAbsolutePath();
    this.compiler = compiler;
    if (!Files.isRegularFile(tree.resolve(SYSCALL_TABLE))) {
      throw new SyzlangException(
          tree + " has no " + SYSCALL_TABLE + ". Give the top folder of a Linux source tree.");
    }
    write("linux/compiler.h", ANNOTATIONS);
    write("linux/compiler_types.h", ANNOTATIONS);
    write("asm/unistd_64.h", callNumbers());
    try (Stream<Path> headers = Files.list(tree.resolve("include/uapi/asm-generic"))) {
      for (Path header : headers.toList()) {
        write(
            "asm/" + header.getFileName(), "#include <asm-generic/" + header.getFileName() + ">\n");
      }
    }
  }

  private String callNumbers() throws IOException {
    return Files.readAllLines(tree.resolve(SYSCALL_TABLE)).stream()
        .map(line -> line.split("\\s+"))
        .filter(words -> words.length > 2 && (words[1].equals("common") || words[1].equals("64")))
        .map(words -> "#define __NR_" + words[2] + " " + words[0] + "\n")
        .collect(Collectors.joining());
  }

  /** Builds and runs a program; {@code includeFolders} are relative to the tree. */
  public Outcome run(String source, List<String> includeFolders)
      throws IOException, InterruptedException {
    write(SOURCE_NAME, source);
    List<String> command = new ArrayList<>(List.of(compiler, "-w", "-D__EXPORTED_HEADERS__"));
    command.addAll(List.of("-include", "linux/compiler.h"));
    command.add("-I" + tree.resolve("arch/x86/include/uapi"));
    command.add("-I" + tree.resolve("include/uapi"));
    command.add("-I" + scratch);
    includeFolders.forEach(folder -> command.add("-I" + tree.resolve(folder)));
    command.addAll(List.of(SOURCE_NAME, "-o", "probe"));
    Outcome built = execute(command);
    return built.succeeded() ? execute(List.of(scratch.resolve("probe").toString())) : built;
  }

  /** The line that includes a header, which descriptions may name with its {@code uapi/} folder. */
  public static String includeLine(String header) {
    return "#include <" + header.replaceFirst("^(.*/)?uapi/", "") + ">";
  }

  private Outcome execute(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(scratch.toFile());
    builder.environment().put("LC_ALL", "C");
    Process process = builder.redirectErrorStream(true).start();
    try (InputStream output = process.getInputStream()) {
      String text = new String(output.readAllBytes(), UTF_8);
      return new Outcome(process.waitFor() == 0, text);
    } finally {
      process.destroy();
    }
  }

  private void write(String name, String content) throws IOException {
    Path file = scratch.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
  }
}
