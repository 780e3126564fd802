package dev.ozz.core.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The tables that the pass writes beside each object. Fields are separated by tabs:
 *
 * <pre>
 * U source                       starts a unit, whose frames are numbered from 0
 * F file function line parent    a frame, inlined into frame `parent`, or -1
 * S word frame ordinal           a site, with its word in hex and its innermost frame
 * </pre>
 */
public final class SiteFiles {
  private final SiteTable table = new SiteTable();
  private final IntArrayList unitFrames = new IntArrayList();
  private String line = "";
  private int position;

  private SiteFiles() {}

  /** Joins the tables of {@code objects}. Assembly and uninstrumented objects have none. */
  public static void concatenate(List<Path> objects, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      for (Path object : objects) {
        Path sites = Path.of(object + ".sites");
        if (Files.exists(sites)) {
          Files.copy(sites, out);
        }
      }
    }
  }

  public static SiteTable load(List<Path> files) {
    SiteFiles reader = new SiteFiles();
    files.forEach(reader::read);
    return reader.table;
  }

  private void read(Path file) {
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      for (String next = in.readLine(); next != null; next = in.readLine()) {
        line = next;
        position = 2;
        parseLine();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw OzzException.environment(
          "the site table %s is damaged at '%s'. Run `ozz cache prune --all`, and build again."
              .formatted(file, line),
          e);
    }
  }

  private void parseLine() {
    switch (line.charAt(0)) {
      case 'U' -> unitFrames.clear();
      case 'F' -> {
        int file = name();
        int function = name();
        int number = (int) number(10);
        int parent = (int) number(10);
        int inlinedInto = parent == SiteTable.NONE ? parent : unitFrames.getInt(parent);
        unitFrames.add(table.addFrame(file, function, number, inlinedInto));
      }
      case 'S' -> {
        long word = number(16);
        if (!Event.isWord(word) || Event.kindOf(word).isOnlyInProfiles()) {
          throw new IllegalArgumentException("no such kind or order");
        }
        table.addSite(word, unitFrames.getInt((int) number(10)), (int) number(10));
      }
      default -> throw new IllegalArgumentException("no such record");
    }
  }

  private int name() {
    int start = position;
    return table.name(line.substring(start, endOfField()));
  }

  private long number(int radix) {
    int start = position;
    int end = endOfField();
    return radix == 10
        ? Long.parseLong(line, start, end, radix)
        : Long.parseUnsignedLong(line, start, end, radix);
  }

  private int endOfField() {
    int tab = line.indexOf('\t', position);
    int end = tab < 0 ? line.length() : tab;
    position = end + 1;
    return end;
  }
}
