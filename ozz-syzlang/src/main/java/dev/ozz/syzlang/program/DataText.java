package dev.ozz.syzlang.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import java.util.Base64;
import java.util.HexFormat;

/** How bytes are quoted in a program. */
public final class DataText {
  /** The bytes that have a named escape. */
  public static final String ESCAPED = "\007\b\f\n\r\t\013'\"\\";

  /** The letter after the backslash for each of {@link #ESCAPED}. */
  public static final String ESCAPE_NAMES = "abfnrtv'\"\\";

  /** Variable data drops its last zeros only if that saves more than this. */
  private static final int SMALL_SAVING = 8;

  private DataText() {}

  static String write(Value.Data data, Direction direction) {
    if (direction == Direction.OUT) {
      return "\"\"/" + data.size();
    }
    if (data.type().kind() == BufferType.Kind.IMAGE) {
      return "\"$" + Base64.getEncoder().encodeToString(data.bytes()) + "\"";
    }
    long zeros = data.size() - data.content().length();
    boolean variable = data.type().isVariable();
    boolean shrink = zeros > 1 && (!variable || zeros - 1 > SMALL_SAVING);
    String shown = data.content() + "\0".repeat(shrink ? 1 : (int) zeros);
    boolean text = data.type().isText() || (!shown.isEmpty() && isReadable(shown));
    String quoted =
        text ? quote(shown) : '"' + HexFormat.of().formatHex(shown.getBytes(ISO_8859_1)) + '"';
    return shrink && variable ? quoted + "/" + data.size() : quoted;
  }

  private static boolean isReadable(String bytes) {
    return bytes.chars().allMatch(c -> c == 0 || isPrintable(c) || ESCAPED.indexOf(c) >= 0);
  }

  private static boolean isPrintable(int c) {
    return c >= ' ' && c <= '~';
  }

  private static String quote(String bytes) {
    StringBuilder out = new StringBuilder("'");
    for (int i = 0; i < bytes.length(); i++) {
      char c = bytes.charAt(i);
      int named = ESCAPED.indexOf(c);
      if (named >= 0) {
        out.append('\\').append(ESCAPE_NAMES.charAt(named));
      } else if (isPrintable(c)) {
        out.append(c);
      } else {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      }
    }
    return out.append('\'').toString();
  }
}
