package dev.ozz.syzlang.text;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An argument as it is written, before a description says what it means. */
sealed interface Node {
  /** A whole line. A property with no value has the value 1. */
  record CallLine(
      @Nullable String result,
      String name,
      List<Node> arguments,
      Map<String, Long> properties,
      String comment) {}

  record Numeral(long value) implements Node {}

  record Reference(String name, long divisor, long addend) implements Node {}

  record Capture(String name, Node value) implements Node {}

  /**
   * {@code &(address/length)=target}.
   *
   * @param address empty for {@code &AUTO}
   */
  record Address(OptionalLong address, OptionalLong length, boolean flattened, Node target)
      implements Node {}

  record Bytes(String content, long size) implements Node {}

  record Image(String base64) implements Node {}

  record Members(boolean struct, List<Node> items) implements Node {}

  record Option(String name, Node value) implements Node {}

  /** {@code nil}, which also stands for what is left out, and {@code AUTO}. */
  enum Word implements Node {
    NIL,
    AUTO
  }
}
