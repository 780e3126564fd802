package dev.ozz.core.barriers;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The barriers that the user asks about.
 *
 * @param wholePaths files and folders
 * @param places lines and functions
 */
public record BarrierFocus(List<String> wholePaths, DroppedBarriers places) {
  /** Reads {@code PATH}, {@code FILE:LINE} and {@code FILE:FUNCTION}. */
  public static BarrierFocus parse(List<String> arguments) {
    Map<Boolean, List<String>> isPlace =
        arguments.stream().collect(Collectors.partitioningBy(one -> one.contains(":")));
    return new BarrierFocus(
        isPlace.getOrDefault(false, List.of()),
        DroppedBarriers.parse("--focus", isPlace.getOrDefault(true, List.of())));
  }

  /** The files and folders that must be compiled. */
  public List<String> paths() {
    return Stream.concat(wholePaths.stream(), places.files().stream()).toList();
  }

  public void checkAgainst(SourceFiles source) {
    places.checkAgainst(source);
  }

  /** A module's files are in focus too, unless the user has named a line or a function. */
  public Predicate<Site> in(SiteTable sites, List<String> moduleFiles) {
    Set<Long> named =
        places.resolve(() -> sites).stream().map(BarrierOverride::site).collect(Collectors.toSet());
    List<Path> roots =
        Stream.concat(wholePaths.stream(), named.isEmpty() ? moduleFiles.stream() : Stream.of())
            .map(path -> Path.of(path).normalize())
            .toList();
    return site ->
        (roots.isEmpty() && named.isEmpty())
            || named.contains(site.id())
            || roots.stream().anyMatch(Path.of(site.written().file())::startsWith);
  }
}
