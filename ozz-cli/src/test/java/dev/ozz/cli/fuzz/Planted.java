package dev.ozz.cli.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Programs for the module of planted bugs. */
final class Planted {
  static final Path MODULE = Ozz.RESOURCES.resolve("planted");
  static final Path DESCRIPTIONS = Ozz.RESOURCES.resolve("planted-descriptions");

  private Planted() {}

  /** A program that runs these functions of planted.c; a final {@code +} picks the correct twin. */
  static Path program(Path file, String actions) throws IOException {
    StringBuilder text = new StringBuilder("r0 = open$planted(&AUTO='/proc/planted\\x00', 0x0)\n");
    for (String action : actions.split(" +", -1)) {
      text.append(
          "ioctl$planted(r0, 0x700%d, &AUTO='%s\\x00')\n"
              .formatted(action.endsWith("+") ? 1 : 0, action.replace("+", "")));
    }
    return Files.writeString(file, text);
  }

  static Ozz reproduce(Path dir, String actions, Object... more) throws IOException {
    Path program = program(dir.resolve("program.syz"), actions);
    Stream<Object> words =
        Stream.of(
            "reproduce",
            program,
            "--json",
            "--workdir",
            dir,
            "--module",
            MODULE,
            "--descriptions",
            DESCRIPTIONS);
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  /** The line that planted.c marks as the place of this function's barrier. */
  static int barrierLine(String function) throws IOException {
    List<String> lines = Files.readAllLines(MODULE.resolve("planted.c"));
    return 1
        + IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("/* barrier: " + function + " */"))
            .findFirst()
            .orElseThrow();
  }
}
