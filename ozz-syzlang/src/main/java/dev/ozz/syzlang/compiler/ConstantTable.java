package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The amd64 values of all the {@code .const} files of a folder. */
final class ConstantTable {
  private static final String UNDEFINED = "???";
  private static final String YIELDING_FILE = "auto.txt.const";
  private static final Pattern OLD_NAME =
      Pattern.compile("_(386|amd64|arm|arm64|loong64|mips64le|ppc64le|riscv64|s390x)\\.const$");

  private record Entry(long value, Position position) {
    boolean yields() {
      return position.file().equals(YIELDING_FILE) || position.file().endsWith("/" + YIELDING_FILE);
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();

  ConstantTable() {
    entries.put("PTR_SIZE", new Entry(Type.POINTER_BYTES, new Position("built in", 1)));
  }

  OptionalLong value(String name) {
    Entry entry = entries.get(name);
    return entry == null ? OptionalLong.empty() : OptionalLong.of(entry.value());
  }

  /** Takes the values that this table lacks. */
  void fillFrom(ConstantTable other) {
    other.entries.forEach(entries::putIfAbsent);
  }

  void add(String path, byte[] content) {
    Matcher oldName = OLD_NAME.matcher(path);
    boolean coversTarget = !oldName.find() || oldName.group(1).equals(Descriptions.ARCHITECTURE);
    int number = 0;
    for (String untrimmed : SourceText.decode(content).split("\n", -1)) {
      Position position = new Position(path, ++number);
      String line = untrimmed.strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      int equals = line.indexOf('=');
      if (equals <= 0) {
        throw position.error("this line defines no constant. Write NAME = value");
      }
      String name = line.substring(0, equals).strip();
      List<String> items = split(line.substring(equals + 1), ",");
      if (name.equals("arches")) {
        coversTarget = items.contains(Descriptions.ARCHITECTURE);
      } else {
        String value = valueForTarget(items, coversTarget);
        if (!value.equals(UNDEFINED)) {
          define(name, new Entry(parse(position, value), position));
        }
      }
    }
  }

  private static String valueForTarget(List<String> items, boolean coversTarget) {
    String value = UNDEFINED;
    for (String item : items) {
      List<String> parts = split(item, ":");
      if (parts.size() > 1 && parts.contains(Descriptions.ARCHITECTURE)) {
        return parts.get(parts.size() - 1);
      }
      if (parts.size() == 1 && coversTarget) {
        value = item;
      }
    }
    return value;
  }

  private void define(String name, Entry entry) {
    Entry known = entries.get(name);
    if (known == null || known.yields()) {
      entries.put(name, entry);
    } else if (known.value() != entry.value() && !entry.yields()) {
      throw entry
          .position()
          .error(
              SourceText.excerpt(name)
                  + " has another value at "
                  + known.position()
                  + ". Extract both files from the same kernel");
    }
  }

  private static long parse(Position position, String text) {
    try {
      if (text.startsWith("0x")) {
        return Long.parseUnsignedLong(text.substring(2), 16);
      }
      return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw position.error(
          "'" + SourceText.excerpt(text) + "' is not a 64-bit number. Write one, or " + UNDEFINED);
    }
  }

  private static List<String> split(String text, String separator) {
    List<String> parts = Arrays.asList(text.split(separator, -1));
    parts.replaceAll(String::strip);
    return parts;
  }
}
