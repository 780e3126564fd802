package dev.ozz.syzlang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Turns files as people save them into clean text, with one character for each byte. */
public final class SourceText {
  /** The size of the largest description, constant file or program. */
  public static final int MAX_BYTES = 16 << 20;

  private static final int LONGEST_QUOTE = 60;

  private SourceText() {}

  /** Reads a file, but refuses one that is over the limit. */
  public static byte[] read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      checkSize(file.toString(), bytes);
      return bytes;
    } catch (NoSuchFileException e) {
      throw new SyzlangException(file + " does not exist. Check the path.", e);
    } catch (IOException e) {
      throw new SyzlangException(
          "cannot read " + file + " (" + e.getMessage() + "). Give a readable file.", e);
    }
  }

  /** Refuses text that is over the limit. */
  public static void checkSize(String source, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new SyzlangException(source + " is over the limit of 16 MiB. Split it.");
    }
  }

  /** Drops any byte order mark, and ends every line, the last one too, with a line feed alone. */
  public static String decode(byte[] bytes) {
    String text = unmarked(bytes);
    text = text.indexOf('\n') < 0 ? text.replace('\r', '\n') : text.replace("\r", "");
    return text.endsWith("\n") ? text : text + "\n";
  }

  /** The bytes as they are or, after a byte order mark, the text that it announces as UTF-8. */
  public static String unmarked(byte[] bytes) {
    try (XmlStreamReader reader =
        XmlStreamReader.builder().setByteArray(bytes).setCharset(ISO_8859_1).get()) {
      String text = IOUtils.toString(reader);
      return reader.getEncoding().equals(ISO_8859_1.name())
          ? text
          : new String(text.getBytes(UTF_8), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a piece of input short and harmless enough for a message. */
  public static String excerpt(String text) {
    StringBuilder out = new StringBuilder();
    for (char c : text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).toCharArray()) {
      out.append(c >= ' ' && c <= '~' ? String.valueOf(c) : String.format("\\x%02x", (int) c));
    }
    return text.length() > LONGEST_QUOTE ? out + "..." : out.toString();
  }
}
