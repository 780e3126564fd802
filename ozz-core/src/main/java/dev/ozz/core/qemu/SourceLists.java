package dev.ozz.core.qemu;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Turns apt's lists of binary repositories into lists of the same repositories' sources. */
final class SourceLists {
  private SourceLists() {}

  /**
   * Wherever a list names the suite {@code own}, by any of its names, the result has {@code
   * wanted}.
   */
  static void derive(Path mainList, Path parts, Path target, String own, String wanted)
      throws IOException {
    Pattern suite =
        Pattern.compile(
            "(?<=\\s)(?:" + Pattern.quote(own) + "|(?:old|un)?stable|testing|sid)\\b(?<=\\w)");
    UnaryOperator<String> rename = text -> suite.matcher(text).replaceAll(wanted);
    Files.createDirectories(target);
    convert(mainList, target.resolve("main.list"), rename);
    for (Path part : FileTrees.children(parts)) {
      convert(part, target.resolve("part-" + part.getFileName()), rename);
    }
  }

  private static void convert(Path from, Path to, UnaryOperator<String> rename) throws IOException {
    boolean oneLineStyle = to.toString().endsWith(".list");
    boolean read = oneLineStyle || to.toString().endsWith(".sources");
    if (!read || !Files.isRegularFile(from) || !Files.isReadable(from)) {
      return;
    }
    String text = rename.apply(Text.decode(Files.readAllBytes(from)));
    Files.writeString(
        to,
        oneLineStyle
            ? text.replaceAll("(?m)^[ \\t]*deb(?=[ \\t])", "deb-src")
            : text.replaceAll("(?im)^Types[ \\t]*:.*(\\n[ \\t]+\\S.*)*", "Types: deb-src"));
  }
}
