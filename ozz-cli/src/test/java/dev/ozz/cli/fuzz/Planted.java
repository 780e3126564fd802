package dev.ozz.cli.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Programs for a module of planted bugs. */
final class Planted {
  static final Path MODULE = Ozz.RESOURCES.resolve("planted");
  static final Path DESCRIPTIONS = Ozz.RESOURCES.resolve("planted-descriptions");

  static final Planted VERDICTS = new Planted("planted");
  static final Planted IDIOMS = new Planted("idioms");
  static final Planted SILENT = new Planted("silent");
  static final Planted DEFERRED = new Planted("deferred");

  private static final int NAME_BYTES = 32;

  /** Another kernel than the default, for {@code scripts/long/other-kernels}. */
  private static final String SOURCE = System.getProperty("ozz.source");

  private final String name;

  private Planted(String name) {
    this.name = name;
  }

  /** The correct twins of these actions. */
  static String twins(String actions) {
    return actions.replace("+", "").replaceAll("(\\w+)", "$1+");
  }

  /**
   * A program that runs these functions of the module; a final {@code +} picks the correct twin.
   */
  Path program(Path file, String actions) throws IOException {
    StringBuilder text =
        new StringBuilder("r0 = open$%1$s(&AUTO='/proc/%1$s\\x00', 0x0)\n".formatted(name));
    for (String action : actions.split(" +", -1)) {
      text.append(call(action.replace("+", ""), action.endsWith("+") ? 1 : 0)).append('\n');
    }
    return Files.writeString(file, text);
  }

  private String call(String action, int twin) {
    if (this != SILENT) {
      return "ioctl$planted(r0, 0x700%d, &AUTO='%s\\x00')".formatted(twin, action);
    }
    return action.equals("map")
        ? "mmap$silent(&(0x7f0000100000/0x1000)=nil, 0x1000, 0x1, 0x11, r0, 0x0)"
        : "ioctl$silent(r0, 0x700%d, &AUTO={'%s%s'})"
            .formatted(twin, action, "\\x00".repeat(NAME_BYTES - action.length()));
  }

  Ozz reproduce(Path dir, String actions, Object... more) throws IOException {
    return ozz(
        "reproduce",
        dir,
        actions,
        Stream.concat(Stream.of("--workdir", dir), Stream.of(more)).toArray());
  }

  Ozz run(Path dir, String actions) throws IOException {
    return ozz("run", dir, actions);
  }

  private Ozz ozz(String command, Path dir, String actions, Object... more) throws IOException {
    Path program = program(dir.resolve("program.syz"), actions);
    Stream<Object> words =
        Stream.of(command, program, "--json", "--module", MODULE, "--descriptions", DESCRIPTIONS);
    Stream<String> source = Stream.ofNullable(SOURCE).map(path -> "--source=" + path);
    return Ozz.run(Stream.of(words, source, Stream.of(more)).flatMap(part -> part).toArray());
  }

  /** The line that the module marks as the place of this function's barrier. */
  int barrierLine(String function) throws IOException {
    List<String> lines = Files.readAllLines(MODULE.resolve(name + ".c"));
    return 1
        + IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("/* barrier: " + function + " */"))
            .findFirst()
            .orElseThrow();
  }
}
