package dev.ozz.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.site.Site;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code reordering} finding lacks.
 *
 * @param barrier the access at which the fix belongs
 * @param side where the fix stands, seen from that access. If null, the kind decides.
 * @param fix the weakest barrier there that stopped the crash; null if none did
 * @param partner a second barrier, without which the other accesses are not ordered
 * @param fixIsComplete whether both sides are ordered with the fix and its partner in, and no hint
 *     of the pair causes the crash
 * @param inferred whether only the memory model asks for this partner, since no test could show it
 */
public record MissingBarrier(
    ReorderKind kind,
    Site.Frame barrier,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Side side,
    @Nullable String fix,
    @Nullable MissingBarrier partner,
    boolean fixIsComplete,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean inferred) {

  /** A barrier stands before or after an access. A release or an acquire takes its place. */
  public enum Side {
    BEFORE,
    AFTER,
    AT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Equal for one barrier, however it was found. */
  public static String cause(ReorderKind kind, Site.Frame place) {
    return kind + " " + place;
  }

  /** "before", "after" or "at". */
  public String preposition() {
    Side usual = kind == ReorderKind.LOAD_LOAD ? Side.AFTER : Side.BEFORE;
    return Objects.requireNonNullElse(side, usual).toString();
  }

  /** Such as "smp_wmb() before kernel/x.c:12, in publish()". */
  public String describe() {
    return "%s %s %s:%d, in %s()"
        .formatted(
            fix == null ? "a barrier" : fix,
            preposition(),
            barrier.file(),
            barrier.line(),
            barrier.function());
  }
}
