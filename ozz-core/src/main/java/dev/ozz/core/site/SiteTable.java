package dev.ozz.core.site;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kernel's sites by id. There may be millions, so they are kept in columns and become objects
 * only on demand. A table does not change once it is handed out.
 */
public final class SiteTable implements Iterable<Site> {
  static final int NONE = -1;

  private final List<String> names = new ArrayList<>();
  private final Object2IntOpenHashMap<String> nameNumbers = new Object2IntOpenHashMap<>();

  private final IntArrayList frameFile = new IntArrayList();
  private final IntArrayList frameFunction = new IntArrayList();
  private final IntArrayList frameLine = new IntArrayList();
  private final IntArrayList frameParent = new IntArrayList();

  private final LongArrayList siteWord = new LongArrayList();
  private final IntArrayList siteFrame = new IntArrayList();
  private final IntArrayList siteOrdinal = new IntArrayList();
  private final Long2IntOpenHashMap rows = new Long2IntOpenHashMap();

  SiteTable() {}

  public static SiteTable of(Collection<Site> sites) {
    SiteTable table = new SiteTable();
    for (Site site : sites) {
      int parent = NONE;
      for (int depth = site.frames().size() - 1; depth >= 0; depth--) {
        Site.Frame frame = site.frames().get(depth);
        parent =
            table.addFrame(
                table.name(frame.file()), table.name(frame.function()), frame.line(), parent);
      }
      table.addSite(site.word(), parent, site.ordinal());
    }
    return table;
  }

  public Optional<Site> find(long id) {
    int row = rows.getOrDefault(id, NONE);
    return row == NONE ? Optional.empty() : Optional.of(site(row));
  }

  public int size() {
    return siteWord.size();
  }

  public Stream<Site> stream() {
    return IntStream.range(0, size()).mapToObj(this::site);
  }

  /** The sites with a frame in {@code file}, at any depth. */
  public Stream<Site> inFile(String file) {
    int wanted = nameNumbers.getOrDefault(file, NONE);
    return IntStream.range(0, size())
        .filter(row -> passesThrough(siteFrame.getInt(row), wanted))
        .mapToObj(this::site);
  }

  /** The files that any frame names, sorted. */
  public Set<String> files() {
    Set<String> files = new TreeSet<>();
    frameFile.intStream().distinct().forEach(name -> files.add(names.get(name)));
    return Collections.unmodifiableSet(files);
  }

  @Override
  public Iterator<Site> iterator() {
    return stream().iterator();
  }

  int name(String name) {
    int number = nameNumbers.getOrDefault(name, NONE);
    if (number == NONE) {
      number = names.size();
      names.add(name);
      nameNumbers.put(name, number);
    }
    return number;
  }

  int addFrame(int file, int function, int line, int parent) {
    frameFile.add(file);
    frameFunction.add(function);
    frameLine.add(line);
    frameParent.add(parent);
    return frameFile.size() - 1;
  }

  /** A header's function that is emitted in several objects is one site, so repeats are dropped. */
  void addSite(long word, int frame, int ordinal) {
    if (!rows.containsKey(Event.siteOf(word))) {
      rows.put(Event.siteOf(word), size());
      siteWord.add(word);
      siteFrame.add(frame);
      siteOrdinal.add(ordinal);
    }
  }

  private boolean passesThrough(int innermost, int file) {
    int frame = innermost;
    while (frame != NONE && frameFile.getInt(frame) != file) {
      frame = frameParent.getInt(frame);
    }
    return frame != NONE;
  }

  private Site site(int row) {
    List<Site.Frame> frames = new ArrayList<>();
    for (int frame = siteFrame.getInt(row); frame != NONE; frame = frameParent.getInt(frame)) {
      frames.add(
          new Site.Frame(
              names.get(frameFile.getInt(frame)),
              names.get(frameFunction.getInt(frame)),
              frameLine.getInt(frame)));
    }
    return new Site(siteWord.getLong(row), frames, siteOrdinal.getInt(row));
  }
}
