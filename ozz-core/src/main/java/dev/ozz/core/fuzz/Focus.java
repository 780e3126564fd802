package dev.ozz.core.fuzz;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.kernel.SiteTable;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Site;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The kernel files and folders in which to reorder. With none, it is the whole kernel. */
public final class Focus {
  public static final Focus EVERYWHERE = new Focus(LongSet.of());

  private final LongSet sites;

  private Focus(LongSet sites) {
    this.sites = sites;
  }

  /** The sites written in, or inlined into, {@code paths}, which are relative to the tree. */
  public static Focus on(List<String> paths, SiteTable table) {
    if (paths.isEmpty()) {
      return EVERYWHERE;
    }
    List<Path> roots = paths.stream().map(path -> Path.of(path).normalize()).toList();
    Map<String, Boolean> files = new HashMap<>();
    Predicate<Site.Frame> inside =
        frame ->
            files.computeIfAbsent(
                frame.file(), file -> roots.stream().anyMatch(Path.of(file)::startsWith));
    LongSet sites =
        LongOpenHashSet.toSet(
            table.stream()
                .filter(site -> site.frames().stream().anyMatch(inside))
                .mapToLong(Site::id));
    if (sites.isEmpty()) {
      throw OzzException.badInput(
          "this kernel has no instrumented access in %s. Check the path, or turn its code on with --config."
              .formatted(String.join(", ", paths)));
    }
    return new Focus(sites);
  }

  public boolean isNarrow() {
    return !sites.isEmpty();
  }

  boolean allows(Hint hint) {
    return covers(hint.pivot()) || hint.reordered().stream().anyMatch(one -> covers(one.access()));
  }

  boolean isReachedBy(Trace trace) {
    return trace.events().stream().anyMatch(this::covers);
  }

  private boolean covers(Event event) {
    return sites.isEmpty() || sites.contains(event.site());
  }
}
