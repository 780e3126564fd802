package dev.ozz.core.report;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.site.Site;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code reordering} finding lacks.
 *
 * @param barrier the access that the barrier belongs before; for load-load, the load it follows
 * @param fix the weakest barrier there that stopped the crash; null if none did
 * @param partner a second barrier, without which another hint still caused the crash
 * @param fixIsComplete whether no hint of the pair caused it with the fix and its partner in
 */
public record MissingBarrier(
    ReorderKind kind,
    Site.Frame barrier,
    @Nullable String fix,
    @Nullable MissingBarrier partner,
    boolean fixIsComplete) {

  /** Equal for one barrier, however it was found. */
  public static String cause(ReorderKind kind, Site.Frame place) {
    return kind + " " + place;
  }

  /** Such as "smp_wmb() before kernel/x.c:12, in publish()". */
  public String describe() {
    return "%s %s %s:%d, in %s()"
        .formatted(
            fix == null ? "a barrier" : fix,
            kind == ReorderKind.LOAD_LOAD ? "after" : "before",
            barrier.file(),
            barrier.line(),
            barrier.function());
  }
}
