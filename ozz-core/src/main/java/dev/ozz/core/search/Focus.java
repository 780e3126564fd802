package dev.ozz.core.search;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The kernel files and folders in which to reorder. With none, it is the whole kernel. */
public final class Focus {
  public static final Focus EVERYWHERE = new Focus();

  /** For each site in focus, the functions in focus that it is written in or inlined into. */
  private final Long2ObjectMap<List<Function>> sites = new Long2ObjectOpenHashMap<>();

  /** A function, by the file that it is written in. */
  public record Function(String file, String name) {}

  private Focus() {}

  /** The sites of {@code paths}, which are relative to the source tree. */
  public static Focus on(List<String> paths, SiteTable table) {
    if (paths.isEmpty()) {
      return EVERYWHERE;
    }
    Focus focus = new Focus();
    List<Path> roots = paths.stream().map(path -> Path.of(path).normalize()).toList();
    Set<String> files =
        table.files().stream()
            .filter(file -> roots.stream().anyMatch(Path.of(file)::startsWith))
            .collect(Collectors.toSet());
    table.forEach(site -> focus.add(site, frame -> files.contains(frame.file())));
    if (!focus.isNarrow()) {
      throw OzzException.badInput(
          "this kernel has no instrumented access in "
              + String.join(", ", paths)
              + ". Check the path, or turn its code on with --config.");
    }
    return focus;
  }

  /** The sites of the code that a syz-manager config's filters name. */
  public static Focus where(Predicate<Site.Frame> named, SiteTable table) {
    Focus focus = new Focus();
    table.forEach(site -> focus.add(site, named));
    if (!focus.isNarrow()) {
      throw OzzException.badInput(
          "\"focus_areas\" or \"cover_filter\" of --syz-config matches no instrumented access in this kernel. Check it, or give --focus instead.");
    }
    return focus;
  }

  public boolean isNarrow() {
    return !sites.isEmpty();
  }

  public boolean allows(Hint hint) {
    return allows(hint.pivot().site())
        || hint.reordered().stream().anyMatch(one -> allows(one.access().site()));
  }

  public boolean allows(long site) {
    return !isNarrow() || sites.containsKey(site);
  }

  /** Each site of a narrow focus, with its functions. */
  public void forEach(BiConsumer<Long, List<Function>> action) {
    sites.long2ObjectEntrySet().forEach(site -> action.accept(site.getLongKey(), site.getValue()));
  }

  private void add(Site site, Predicate<Site.Frame> named) {
    List<Function> inside =
        site.frames().stream()
            .filter(named)
            .map(frame -> new Function(frame.file(), frame.function()))
            .toList();
    if (!inside.isEmpty()) {
      sites.put(site.id(), inside);
    }
  }
}
