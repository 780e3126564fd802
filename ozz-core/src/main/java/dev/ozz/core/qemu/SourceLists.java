package dev.ozz.core.qemu;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns apt's lists of binary repositories into lists of the same repositories' sources. */
final class SourceLists {
  private SourceLists() {}

  static void derive(Path mainList, Path parts, Path target) throws IOException {
    Files.createDirectories(target);
    convert(mainList, target.resolve("main.list"));
    for (Path part : FileTrees.children(parts)) {
      convert(part, target.resolve("part-" + part.getFileName()));
    }
  }

  private static void convert(Path from, Path to) throws IOException {
    boolean oneLineStyle = to.toString().endsWith(".list");
    boolean read = oneLineStyle || to.toString().endsWith(".sources");
    if (!read || !Files.isRegularFile(from) || !Files.isReadable(from)) {
      return;
    }
    String text = Text.decode(Files.readAllBytes(from));
    Files.writeString(
        to,
        oneLineStyle
            ? text.replaceAll("(?m)^[ \\t]*deb(?=[ \\t])", "deb-src")
            : text.replaceAll("(?im)^Types[ \\t]*:.*(\\n[ \\t]+\\S.*)*", "Types: deb-src"));
  }
}
