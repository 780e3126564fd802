package dev.ozz.syzlang.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.program.DataArea;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Parses the syntax of one call, which needs no description. */
final class LineParser {
  private static final int MAX_NESTING = 256;
  private static final Pattern RESULT_NAME = Pattern.compile("r[0-9]+");

  private final Cursor in;
  private final Diagnostics diagnostics;
  private int depth;

  LineParser(String line, Diagnostics diagnostics) {
    this.in = new Cursor(line, diagnostics);
    this.diagnostics = diagnostics;
  }

  Node.CallLine parse() {
    String result = null;
    String name = in.word("a call");
    if (in.accept("=")) {
      result = name;
      name = in.word("a call");
    }
    in.expect("(");
    List<Node> arguments = list(")");
    Map<String, Long> properties = new LinkedHashMap<>();
    if (in.accept("(") && !in.accept(")")) {
      do {
        diagnostics.count(1, 0);
        properties.put(in.word("a property"), in.accept(":") ? in.number() : 1);
      } while (in.accept(","));
      in.expect(")");
    }
    return new Node.CallLine(result, name, arguments, properties, in.comment());
  }

  private List<Node> list(String close) {
    List<Node> items = new ArrayList<>();
    while (!in.accept(close)) {
      items.add(node());
      if (!in.accept(",") && in.peek() != close.charAt(0)) {
        throw in.unexpected("',' or '" + close + "'");
      }
    }
    return items;
  }

  private Node node() {
    if (++depth > MAX_NESTING) {
      throw diagnostics.error("arguments are nested over " + MAX_NESTING + " deep", "Flatten them");
    }
    diagnostics.count(1, 0);
    Node node = anyNode();
    depth--;
    return node;
  }

  private Node anyNode() {
    if (in.peek() >= '0' && in.peek() <= '9') {
      return new Node.Numeral(in.number());
    }
    if (in.accept("&")) {
      return address();
    }
    if (in.accept("{")) {
      return new Node.Members(true, list("}"));
    }
    if (in.accept("[")) {
      return new Node.Members(false, list("]"));
    }
    if (in.accept("@")) {
      return new Node.Option(in.word("an option"), in.accept("=") ? node() : Node.Word.NIL);
    }
    if (in.accept("<")) {
      String name = in.word("a result such as r0");
      in.expect("=>");
      return new Node.Capture(name, node());
    }
    if (in.accept("'")) {
      return sized(in.singleQuoted());
    }
    return in.accept("\"") ? hexOrImage(in.doubleQuoted()) : word();
  }

  private Node word() {
    String word = in.word("an argument");
    if (word.equals("nil") || word.equals("AUTO")) {
      return word.equals("nil") ? Node.Word.NIL : Node.Word.AUTO;
    }
    if (!RESULT_NAME.matcher(word).matches()) {
      throw diagnostics.error(
          SourceText.excerpt(word) + " is no argument", "Write constants as numbers");
    }
    long divisor = in.accept("/") ? in.number() : 1;
    return new Node.Reference(word, divisor == 0 ? 1 : divisor, in.accept("+") ? in.number() : 0);
  }

  private Node address() {
    OptionalLong address = OptionalLong.empty();
    OptionalLong length = OptionalLong.empty();
    if (!in.accept("AUTO")) {
      in.expect("(");
      address = OptionalLong.of(in.number());
      length = in.accept("/") ? OptionalLong.of(in.number()) : length;
      in.expect(")");
    }
    if (!in.accept("=")) {
      return new Node.Address(address, length, false, Node.Word.NIL);
    }
    boolean flattened = in.accept("ANY");
    if (flattened) {
      in.expect("=");
    }
    return new Node.Address(address, length, flattened, node());
  }

  private Node hexOrImage(String quoted) {
    if (quoted.startsWith("$")) {
      return new Node.Image(quoted.substring(1));
    }
    if (quoted.length() % 2 != 0 || !quoted.chars().allMatch(HexFormat::isHexDigit)) {
      throw diagnostics.error(
          "\"" + SourceText.excerpt(quoted) + "\" is not pairs of hex digits",
          "Put text in single quotes");
    }
    return sized(new String(HexFormat.of().parseHex(quoted), ISO_8859_1));
  }

  private Node sized(String content) {
    long size = in.accept("/") ? in.number() : content.length();
    if (!DataArea.contains(0, size)) {
      throw diagnostics.error("data is larger than the data area of 16 MiB", "Shorten it");
    }
    return new Node.Bytes(content, size);
  }
}
