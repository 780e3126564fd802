package dev.ozz.core.pattern;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The accesses of a test that no interleaving explains. The reordered thread and the other one meet
 * at the pivot's location in one order, and at each reordered location in the opposite order.
 *
 * @param link the other thread's access to the pivot's location
 */
public record Cycle(Event pivot, Event link, List<Crossing> crossings) {
  private static final int MAX_CROSSINGS = 4;

  /**
   * A reordered access, and the other thread's access that it missed or was missed by.
   *
   * @param partner null if the profile shows none, as when the other thread frees the memory
   */
  public record Crossing(Event reordered, @Nullable Event partner) {
    boolean sharesPartnerWith(Crossing other) {
      return Objects.equals(partner, other.partner);
    }
  }

  /** Empty unless both threads touch the pivot's location. All events are of one run. */
  public static Optional<Cycle> find(
      ReorderKind kind, Event pivot, List<Event> reordered, List<Event> other) {
    boolean loads = kind == ReorderKind.LOAD_LOAD;
    // An old load misses what was stored before the link; a delayed store is missed after it.
    List<Event> away = new ArrayList<>(other);
    if (loads) {
      Collections.reverse(away);
    }
    Event link = linkTo(pivot, reordered, away).orElse(null);
    if (link == null) {
      return Optional.empty();
    }
    List<Event> beyond = away.subList(away.indexOf(link) + 1, away.size());
    List<Event> taken = new ArrayList<>(List.of(pivot));
    List<Crossing> all = new ArrayList<>();
    for (Event access : reordered) {
      if (taken.stream().noneMatch(access::overlaps)) {
        taken.add(access);
        all.add(new Crossing(access, partnerOf(access, beyond).orElse(null)));
      }
    }
    List<Crossing> met = new ArrayList<>();
    for (Crossing one : all) {
      // One wide access may meet several narrow ones, but in a litmus test it has one location.
      if (one.partner() != null && met.stream().noneMatch(one::sharesPartnerWith)) {
        met.add(one);
      }
    }
    List<Crossing> crossings =
        met.isEmpty() && !loads
            ? all.stream().limit(1).toList()
            : met.stream().limit(MAX_CROSSINGS).toList();
    return crossings.isEmpty() ? Optional.empty() : Optional.of(new Cycle(pivot, link, crossings));
  }

  /**
   * Whether the other thread gets to the first crossing through the value that it loads at the
   * link.
   */
  boolean isDependent() {
    Event partner = crossings.get(0).partner();
    return pivot.kind() == Event.Kind.STORE
        && headsDependency(link)
        && (partner == null || partner.has(Event.Flag.DEPENDENT));
  }

  private static boolean headsDependency(Event load) {
    return switch (load.order()) {
      case ONCE -> load.kind() == Event.Kind.LOAD && load.has(Event.Flag.HEAD);
      case PLAIN -> load.loadsPointer();
      default -> false;
    };
  }

  /**
   * Code often peeks at a flag before the load that it relies on, so one that orders comes first.
   */
  private static Optional<Event> linkTo(Event pivot, List<Event> reordered, List<Event> away) {
    List<Event> ordering =
        away.stream()
            .takeWhile(event -> reordered.stream().noneMatch(event::overlaps))
            .filter(event -> event.order() == Event.Order.ACQUIRE || headsDependency(event))
            .toList();
    return partnerOf(pivot, pivot.writes() ? ordering : List.of()).or(() -> partnerOf(pivot, away));
  }

  private static Optional<Event> partnerOf(Event access, List<Event> candidates) {
    return candidates.stream()
        .filter(
            event ->
                access.overlaps(event) && (event.writes() || (event.reads() && access.writes())))
        .findFirst();
  }
}
