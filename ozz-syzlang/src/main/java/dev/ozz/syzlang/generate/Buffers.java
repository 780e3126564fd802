package dev.ozz.syzlang.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import java.util.List;

/** Makes and changes bytes, strings and file names. */
final class Buffers {
  /** Few names, so that calls meet at the same file. */
  private static final List<String> FILES =
      List.of(
          "./file0",
          "./file0",
          "./file0",
          "./file0",
          "./file1",
          "./file1",
          "./file1",
          "./file2",
          "./file0/file0",
          "./file1/file0",
          ".");

  private static final int LONGEST_GENERATED = 1 << 17;

  private final RandomChoices choices;
  private final Integers integers;

  Buffers(RandomChoices choices, Integers integers) {
    this.choices = choices;
    this.integers = integers;
  }

  /** Whether programs can usefully hold more than one value of this type. */
  static boolean varies(BufferType type, Direction direction) {
    if (type.size() == 0 || type.kind() == BufferType.Kind.IMAGE) {
      return false;
    }
    return direction == Direction.OUT
        ? type.isVariable()
        : !type.isEnumerated() || type.values().size() > 1;
  }

  Value.Data generate(BufferType type, Direction direction) {
    if (direction == Direction.OUT) {
      // A roomy buffer lets a read succeed whatever is waiting.
      long size = choices.percent(85) ? 64L << choices.below(7) : choices.below(64);
      return new Value.Data(type, "", within(type, size));
    }
    String end = type.terminated() ? "\0" : "";
    return switch (type.kind()) {
      case STRING ->
          new Value.Data(type, type.isEnumerated() ? choices.pick(type.values()) : word() + end);
      case FILENAME -> new Value.Data(type, choices.pick(FILES) + end);
      case GLOB -> new Value.Data(type, literalPrefix(type.values()) + end);
      case ALGORITHM -> AlgorithmFamily.of("", choices).fill(type, choices);
      case IMAGE -> new Value.Data(type, "");
      case BLOB, MACHINE_CODE -> blob(type);
    };
  }

  Value.Data mutate(Value.Data old, Direction direction) {
    BufferType type = old.type();
    boolean raw = !type.isText() || (type.kind() == BufferType.Kind.STRING && !type.isEnumerated());
    if (direction == Direction.OUT || !raw || old.size() == 0 || choices.oneIn(4)) {
      return generate(type, direction);
    }
    StringBuilder bytes = new StringBuilder(new String(old.bytes(), ISO_8859_1));
    int at = choices.below(bytes.length());
    int width = 1 << choices.below(4);
    switch (choices.below(4)) {
      case 0 -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << choices.below(Byte.SIZE))));
      case 1 -> bytes.replace(at, at + width, littleEndian(integers.any(width * Byte.SIZE), width));
      case 2 -> bytes.insert(at, noise(choices.between(1, 16)));
      default -> bytes.delete(at, at + width);
    }
    return new Value.Data(type, bytes.toString(), within(type, bytes.length()));
  }

  static String littleEndian(long number, int width) {
    char[] bytes = new char[width];
    for (int i = 0; i < width; i++) {
      bytes[i] = (char) ((number >>> (i * Byte.SIZE)) & 0xff);
    }
    return new String(bytes);
  }

  /**
   * Long data is mostly zeros: its size matters more than its content, and its text stays short.
   */
  private Value.Data blob(BufferType type) {
    int roll = choices.below(100);
    long wanted;
    if (roll < 82) {
      wanted = choices.between(roll < 4 ? 0 : 1, roll < 60 ? 16 : 128);
    } else {
      wanted =
          Math.min(
              (256L << choices.below(roll < 97 ? 6 : 10)) + choices.between(-1, 1),
              LONGEST_GENERATED);
    }
    long size = within(type, wanted);
    return new Value.Data(type, noise((int) (size <= 256 ? size : 16)), size);
  }

  private static long within(BufferType type, long size) {
    return Math.max(type.length().min(), Math.min(size, type.length().max()));
  }

  private String noise(int length) {
    byte[] bytes = new byte[length];
    choices.random().nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private String word() {
    return choices.oneIn(10) ? noise(choices.below(12)) : "ozz" + choices.below(3);
  }

  /** The guest's files are not known here, so a pattern is cut before its first wildcard. */
  private String literalPrefix(List<String> patterns) {
    List<String> included = patterns.stream().filter(pattern -> !pattern.startsWith("-")).toList();
    String pattern = included.isEmpty() ? "" : choices.pick(included);
    return pattern.replaceFirst("[^/]*[*?\\[].*", "");
  }
}
