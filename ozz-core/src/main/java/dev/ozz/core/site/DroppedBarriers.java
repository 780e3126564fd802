package dev.ozz.core.site;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The barriers that the user asked to drop at run time. */
public final class DroppedBarriers {
  private static final int SUGGESTIONS = 5;

  /** Kernel style starts a definition in the first column. */
  private static final Pattern DEFINITION = Pattern.compile("^(?=\\w)[^(;=]*?(\\w+)\\(");

  /** A macro such as SYSCALL_DEFINE2(pipe2, ...) makes names that end in its first argument. */
  private static final Pattern GENERATOR = Pattern.compile("^[A-Z][A-Z0-9_]*\\((\\w+)");

  private final List<BarrierName> places;

  private DroppedBarriers(List<BarrierName> places) {
    this.places = places;
  }

  /** Reads {@code FILE:FUNCTION} and {@code FILE:LINE}. */
  public static DroppedBarriers parse(List<String> names) {
    return parse("--drop-barrier", names);
  }

  /** The same for the arguments of another flag. */
  public static DroppedBarriers parse(String flag, List<String> names) {
    return new DroppedBarriers(
        names.stream().map(name -> BarrierName.parse(flag, name)).distinct().toList());
  }

  public List<String> files() {
    return places.stream().map(BarrierName::file).toList();
  }

  /** Whether one of them is named by this function, or by one of its {@code lines}. */
  public boolean includeAnyIn(Site.Frame function, IntPredicate lines) {
    return places.stream()
        .filter(place -> place.file().equals(function.file()))
        .anyMatch(
            place ->
                place.isLine()
                    ? lines.test(place.line())
                    : place.where().equals(function.function()));
  }

  /** Whether a site orders anything, and is neither a lock nor a fully ordered atomic. */
  public static boolean droppable(long word) {
    if (Event.has(word, Event.Flag.LOCK)) {
      return false;
    }
    Event.Order order = Event.orderOf(word);
    return switch (Event.kindOf(word)) {
      case BARRIER -> true;
      case LOAD, STORE, RMW ->
          order == Event.Order.ACQUIRE
              || order == Event.Order.RELEASE
              || order == Event.Order.ACQUIRE_RELEASE;
      case OPAQUE, SPIN, UNUSED_READ, NEW_OBJECT -> false;
    };
  }

  /** In the form that {@link #parse} reads. */
  public List<String> names() {
    return places.stream().map(BarrierName::toString).toList();
  }

  /** Catches a misspelt file, function or line without a build. */
  public void checkAgainst(SourceFiles source) {
    for (BarrierName place : places) {
      List<String> lines =
          source.lines(place.file()).orElseThrow(() -> noSuchFile(place, source.fileNames()));
      if (place.isLine() && (place.line() < 1 || place.line() > lines.size())) {
        throw place.noMatch(
            "the file has %d lines. Name one of them, or a function.".formatted(lines.size()));
      }
      if (!place.isLine() && !mayDefine(lines, place.where())) {
        throw place.noMatch(
            "the file has no such function."
                + suggest(
                    Text.nearest(place.where(), found(DEFINITION, lines).toList(), SUGGESTIONS)
                        .stream()
                        .map(function -> place.file() + ":" + function)));
      }
    }
  }

  /** Loads the sites only if something is to be dropped. */
  public List<BarrierOverride> resolve(Supplier<SiteTable> sites) {
    return places.stream()
        .flatMap(place -> resolve(place, sites.get()).stream())
        .map(site -> new BarrierOverride(site.id(), BarrierOverride.Change.DROP))
        .distinct()
        .toList();
  }

  /**
   * The same barriers in a source that has been changed since they were named. What the changes
   * wrote is not dropped, or a fix in the same function could never hold.
   */
  public DroppedBarriers after(List<ChangedLines> changes, Supplier<SiteTable> sites) {
    List<BarrierName> kept = new ArrayList<>();
    for (BarrierName place : places) {
      List<ChangedLines> inFile =
          changes.stream().filter(change -> change.file().equals(place.file())).toList();
      if (inFile.isEmpty()) {
        kept.add(place);
        continue;
      }
      IntStream lines =
          place.isLine()
              ? ChangedLines.newNumberOf(place.line(), inFile).stream()
              : sites
                  .get()
                  .inFile(place.file())
                  .filter(site -> droppable(site.word()) && place.matches(site))
                  .flatMap(site -> place.frameOf(site).stream())
                  .mapToInt(Site.Frame::line)
                  .filter(line -> inFile.stream().noneMatch(change -> change.contains(line)));
      lines
          .distinct()
          .sorted()
          .forEach(
              line ->
                  kept.add(new BarrierName(place.flag(), place.file(), Integer.toString(line))));
    }
    return new DroppedBarriers(kept);
  }

  /** Those that are not written in one of these files. */
  public DroppedBarriers outside(Collection<String> files) {
    return new DroppedBarriers(
        places.stream().filter(place -> !files.contains(place.file())).toList());
  }

  private static List<Site> resolve(BarrierName place, SiteTable sites) {
    List<Site> inFile = sites.inFile(place.file()).toList();
    if (inFile.isEmpty()) {
      throw place.noMatch(
          "this kernel has no code from that file. Turn it on with --config or --preset.");
    }
    List<Site> barriers = inFile.stream().filter(site -> droppable(site.word())).toList();
    List<Site> matches = barriers.stream().filter(place::matches).toList();
    if (matches.isEmpty()) {
      throw place.noMatch(
          "no barrier, release or acquire is compiled there. Locks and fully ordered atomics are"
              + " never dropped."
              + suggest(nearest(place, inFile, barriers)));
    }
    return matches;
  }

  private static Stream<String> nearest(BarrierName place, List<Site> all, List<Site> barriers) {
    int line =
        place.isLine()
            ? place.line()
            : all.stream()
                .flatMap(site -> site.frames().stream())
                .filter(f -> f.file().equals(place.file()) && f.function().equals(place.where()))
                .mapToInt(Site.Frame::line)
                .min()
                .orElse(0);
    return barriers.stream()
        .flatMap(site -> place.frameOf(site).stream())
        .distinct()
        .sorted(Comparator.comparingInt(frame -> Math.abs(frame.line() - line)))
        .limit(SUGGESTIONS)
        .map(frame -> "%s:%s (line %d)".formatted(frame.file(), frame.function(), frame.line()));
  }

  private static boolean mayDefine(List<String> lines, String function) {
    Pattern word = Pattern.compile("\\b" + function + "\\b");
    return lines.stream().anyMatch(line -> line.contains(function) && word.matcher(line).find())
        || found(GENERATOR, lines)
            .anyMatch(stem -> function.endsWith("_" + stem) || function.startsWith(stem + "_s"));
  }

  private static Stream<String> found(Pattern pattern, List<String> lines) {
    return lines.stream().map(pattern::matcher).filter(Matcher::find).map(match -> match.group(1));
  }

  private static OzzException noSuchFile(BarrierName place, List<String> files) {
    String base = place.file().substring(place.file().lastIndexOf('/') + 1);
    List<String> sameName = files.stream().filter(f -> ("/" + f).endsWith("/" + base)).toList();
    return place.noMatch(
        "the source has no such file."
            + suggest(
                Text.nearest(place.file(), sameName.isEmpty() ? files : sameName, SUGGESTIONS)
                    .stream()));
  }

  private static String suggest(Stream<String> candidates) {
    String list = candidates.map(name -> "\n  " + name).collect(Collectors.joining());
    return list.isEmpty() ? " The file has none to suggest: name another." : " Nearest:" + list;
  }
}
