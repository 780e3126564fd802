package dev.ozz.core.kconfig;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/**
 * A Kconfig fragment or a whole {@code .config}.
 *
 * @param values by symbol, without {@code CONFIG_}, in the file's order; "not set" is {@code n}
 */
public record ConfigFile(String name, boolean whole, Map<String, String> values) {
  public static final String OFF = "n";

  private static final int MAX_BYTES = 8 << 20;
  private static final int OPTIONS_OF_A_WHOLE_CONFIG = 1000;
  private static final Pattern SET =
      Pattern.compile(
          "CONFIG_(\\w+)\\s*=\\s*(\"(?:[^\"\\\\]++|\\\\.)*+\"|[ymnYMN]|-?\\d+|(?:0[xX])?\\p{XDigit}+)"
              + "\\s*(?:#.*)?");
  private static final Pattern UNSET =
      Pattern.compile("#\\s*CONFIG_(\\w+)\\s+(?i:is\\s+not\\s+set)[^\\w#]*(?:#.*)?");
  private static final Pattern HEADER = Pattern.compile("# Linux/(\\w+) .*Kernel Configuration");

  /** Also reads a gzipped file, such as {@code /proc/config.gz}. */
  public static ConfigFile read(Path file) {
    byte[] bytes = UserFiles.bytes(file, "config", MAX_BYTES);
    if (bytes.length > 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b) {
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
        bytes = in.readNBytes(MAX_BYTES);
        if (in.read() >= 0) {
          throw new IOException("it is over the limit of " + MAX_BYTES + " bytes");
        }
      } catch (IOException e) {
        throw OzzException.badInput(
            "cannot unzip the config %s: %s. Check the file.".formatted(file, e.getMessage()), e);
      }
    }
    return parse(file.toString(), Text.decode(bytes));
  }

  public static ConfigFile parse(String name, String text) {
    Map<String, String> values = new LinkedHashMap<>();
    boolean generated = false;
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).replace('\u00a0', ' ').strip();
      Matcher set = SET.matcher(line);
      Matcher unset = UNSET.matcher(line);
      Matcher header = HEADER.matcher(line);
      if (set.matches()) {
        String value = set.group(2);
        override(
            values, set.group(1), value.matches("[YMN]") ? value.toLowerCase(Locale.ROOT) : value);
      } else if (unset.matches()) {
        override(values, unset.group(1), OFF);
      } else if (header.matches()) {
        requireX86(name, header.group(1));
        generated = true;
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        throw OzzException.badInput(
            "%s:%d: cannot read '%.80s'. Write CONFIG_NAME=y, or # CONFIG_NAME is not set."
                .formatted(name, i + 1, line));
      }
    }
    return new ConfigFile(name, generated || values.size() >= OPTIONS_OF_A_WHOLE_CONFIG, values);
  }

  /** Moves the symbol to the end, because of the members of a choice Kconfig takes the last. */
  public static void override(Map<String, String> values, String symbol, String value) {
    values.remove(symbol);
    values.put(symbol, value);
  }

  public static String format(Map<String, String> values) {
    return values.entrySet().stream()
        .map(option -> line(option.getKey(), option.getValue()) + "\n")
        .collect(Collectors.joining());
  }

  public static String line(String symbol, String value) {
    return value.equals(OFF)
        ? "# CONFIG_" + symbol + " is not set"
        : "CONFIG_" + symbol + "=" + value;
  }

  public String value(String symbol) {
    return values.getOrDefault(symbol, OFF);
  }

  /** The symbols that this file sets, and that have another value in {@code other}. */
  public List<String> unmetIn(ConfigFile other) {
    return values.keySet().stream()
        .filter(symbol -> !value(symbol).equals(other.value(symbol)))
        .toList();
  }

  private static void requireX86(String name, String architecture) {
    if (!architecture.matches("x86|x86_64|i386")) {
      throw OzzException.badInput(
          "%s is a config for %s, but ozz builds x86-64 kernels. Give the options that matter as a"
                  .formatted(name, architecture)
              + " fragment.");
    }
  }
}
