package dev.ozz.syzlang.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.zip.InflaterInputStream;

/** Reads quoted data against its type. */
final class DataBinder {
  private static final long MAX_INFLATED_IMAGE = 256L << 20;

  private final Diagnostics diagnostics;
  private long inflatedBytes;

  DataBinder(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  Value.Data bytes(Node.Bytes node, BufferType type, Direction direction) {
    if (direction == Direction.OUT) {
      return new Value.Data(type, "", node.size());
    }
    Value.Data data = new Value.Data(type, node.content(), node.size());
    diagnostics.count(0, data.size());
    if (type.kind() == BufferType.Kind.IMAGE) {
      return image(type, data.bytes());
    }
    if (type.isEnumerated() && !type.values().contains(new String(data.bytes(), ISO_8859_1))) {
      diagnostics.repair(
          "the string '" + SourceText.excerpt(node.content()) + "' is not among its type's values",
          "takes the first, '" + SourceText.excerpt(type.values().get(0)) + "'");
      return new Value.Data(type, type.values().get(0));
    }
    if (type.kind() == BufferType.Kind.FILENAME && escapes(data.content())) {
      throw diagnostics.error(
          "the file name '" + SourceText.excerpt(data.content()) + "' leaves the program's folder",
          "Use a name such as ./file0");
    }
    return data;
  }

  Value.Data image(Node.Image node, BufferType type) {
    try {
      return image(type, Base64.getDecoder().decode(node.base64()));
    } catch (IllegalArgumentException e) {
      return brokenImage(type);
    }
  }

  private Value.Data image(BufferType type, byte[] compressed) {
    if (compressed.length > 0) {
      try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(compressed))) {
        inflatedBytes += in.skip(MAX_INFLATED_IMAGE - inflatedBytes);
        if (in.read() >= 0) {
          throw diagnostics.error("images inflate to over 256 MiB", "Use smaller ones");
        }
      } catch (IOException e) {
        return brokenImage(type);
      }
    }
    return new Value.Data(type, new String(compressed, ISO_8859_1));
  }

  private Value.Data brokenImage(BufferType type) {
    diagnostics.repair("an image is not a zlib stream in Base64", "makes it empty");
    return new Value.Data(type, "");
  }

  private static boolean escapes(String content) {
    int nul = content.indexOf(0);
    String name = nul < 0 ? content : content.substring(0, nul);
    int depth = 0;
    for (String step : name.split("/", -1)) {
      if (step.equals("..") && --depth < 0) {
        return true;
      }
      depth += step.isEmpty() || step.equals(".") || step.equals("..") ? 0 : 1;
    }
    return name.startsWith("/");
  }
}
