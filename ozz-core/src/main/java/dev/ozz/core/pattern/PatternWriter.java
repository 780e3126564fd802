package dev.ozz.core.pattern;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ProgramOrder;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.pattern.LitmusProcess.Location;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.site.SiteTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the C litmus test of a missing barrier. Its outcome is the one that failed. */
public final class PatternWriter {
  private static final String FLAG = "flag";
  private static final Location ELSEWHERE = Location.integer("elsewhere");
  private static final Event UNSEEN_STORE =
      new Event(Event.word(0, Event.Kind.STORE, Event.Order.PLAIN), 0, 0, 0);

  private final MissingBarrier missing;
  private final Cycle cycle;
  private final SiteTable sites;
  private final boolean loads;
  private final LitmusProcess own;
  private final LitmusProcess other;
  private final List<LitmusProcess> inOrder;
  private final List<Event> ownEvents;
  private final List<Event> otherEvents;
  private final Map<Event, Location> ownAccesses = new HashMap<>();
  private final Map<Event, Location> otherAccesses = new HashMap<>();
  private final List<Cycle.Crossing> crossings;

  /** Whether the other thread reaches the data through the pointer that it loads from the flag. */
  private final boolean dependent;

  private PatternWriter(
      MissingBarrier missing, Cycle cycle, int thread, PairProfile run, SiteTable sites) {
    this.missing = missing;
    this.cycle = cycle;
    this.sites = sites;
    loads = missing.kind() == ReorderKind.LOAD_LOAD;
    inOrder = List.of(new LitmusProcess(0, sites), new LitmusProcess(1, sites));
    own = inOrder.get(thread);
    other = inOrder.get(1 - thread);
    ownEvents = run.of(thread).events();
    otherEvents = withUnseenStore(run.of(1 - thread).events(), cycle);
    dependent = missing.kind() == ReorderKind.STORE_STORE && cycle.isDependent();
    crossings = dependent ? cycle.crossings().subList(0, 1) : cycle.crossings();
  }

  /**
   * Writes the test.
   *
   * @param thread the one that lacks the barrier
   * @param run the profile that {@code cycle} is from, up to its crash
   */
  public static String write(
      MissingBarrier missing, Cycle cycle, int thread, PairProfile run, SiteTable sites) {
    return new PatternWriter(missing, cycle, thread, run, sites).render();
  }

  /** It stands where the memory is freed, or failing that at the end. */
  private static List<Event> withUnseenStore(List<Event> events, Cycle cycle) {
    int at = events.indexOf(cycle.link()) + 1;
    Event reordered = cycle.crossings().get(0).reordered();
    while (at < events.size() && !(events.get(at).frees() && events.get(at).overlaps(reordered))) {
      at++;
    }
    List<Event> all = new ArrayList<>(events);
    all.add(at, UNSEEN_STORE);
    return all;
  }

  private String render() {
    Location flag = dependent ? new Location(FLAG, "int *") : Location.integer(FLAG);
    ownAccesses.put(cycle.pivot(), flag);
    otherAccesses.put(cycle.link(), flag);
    for (int i = 0; i < crossings.size(); i++) {
      ownAccesses.put(crossings.get(i).reordered(), data(i));
      otherAccesses.put(partner(i), data(i));
    }
    walk(own, ownEvents, ownAccesses.keySet(), this::writeOwn);
    walk(other, otherEvents, otherAccesses.keySet(), this::writeOther);
    return """
        C %s

        (*
         * The accesses of one finding, each with the ordering that it has in the
         * kernel. P0 and P1 are the report's CPU 0 and CPU 1, and the outcome is
         * the one that failed.%s
         *)

        %s

        %s
        %s
        exists (%s)
        """
        .formatted(
            missing.kind(),
            missing.fix() == null ? "" : " To try the fix, delete \"// fix:\".",
            dependent ? "{\n\tint *" + FLAG + " = &" + ELSEWHERE.name() + ";\n}" : "{}",
            inOrder.get(0).render(),
            inOrder.get(1).render(),
            String.join(" /\\ ", outcome()));
  }

  private static void walk(
      LitmusProcess process, List<Event> events, Set<Event> accesses, Consumer<Event> write) {
    int previous = -1;
    for (Event access : accesses.stream().sorted(Comparator.comparing(events::indexOf)).toList()) {
      int index = events.indexOf(access);
      if (previous >= 0) {
        Fences.among(events.subList(previous + 1, index)).forEach(process::fence);
      }
      write.accept(access);
      previous = index;
    }
  }

  private void writeOwn(Event access) {
    Location location = ownAccesses.getOrDefault(access, ELSEWHERE);
    boolean pivot = access.equals(cycle.pivot());
    if (pivot) {
      accessWithFix(own, access, location, published(), missing);
    } else {
      own.access(access, location, location.name(), own.value());
    }
    if (pivot && loads) {
      guardLaterAccesses(own, access, ownAccesses.keySet(), other.value());
    }
  }

  private void writeOther(Event access) {
    Location location = otherAccesses.getOrDefault(access, ELSEWHERE);
    if (access.equals(UNSEEN_STORE)) {
      other.line("// Stands for a free, or for an access in assembly.");
    }
    if (access.equals(cycle.link())) {
      accessWithFix(other, access, location, other.value(), partnerInPattern());
      if (dependent) {
        other.use(ELSEWHERE);
        other.line("// This value leads to an address, so ozz takes it to order what follows.");
      }
      if (!loads && cycle.pivot().writes()) {
        guardLaterAccesses(other, access, otherAccesses.keySet(), published());
      }
    } else {
      String pointer = dependent ? other.register(cycle.link()) : location.name();
      other.access(access, location, pointer, other.value());
    }
  }

  /** The second barrier is part of this pattern only if it lies among the other's accesses. */
  private @Nullable MissingBarrier partnerInPattern() {
    MissingBarrier partner = missing.partner();
    IntSummaryStatistics span =
        otherAccesses.keySet().stream().mapToInt(otherEvents::indexOf).summaryStatistics();
    boolean among =
        partner != null
            && otherEvents.subList(span.getMin(), span.getMax() + 1).stream()
                .flatMap(event -> sites.find(event.site()).stream())
                .anyMatch(site -> site.written().equals(partner.barrier()));
    return among ? partner : null;
  }

  /** Writes an access to the flag, with the fix on the side of the process's other accesses. */
  private void accessWithFix(
      LitmusProcess process,
      Event access,
      Location flag,
      String written,
      @Nullable MissingBarrier barrier) {
    String fix = barrier == null ? null : barrier.fix();
    boolean comesFirst = process.equals(own) == loads;
    boolean replaces = barrier != null && barrier.side() == MissingBarrier.Side.AT;
    if (fix != null && replaces) {
      process.strengthenedAccess(access, flag, written);
      return;
    }
    if (fix != null && !comesFirst) {
      process.line("// fix: " + fix + ";");
    }
    // The kernel's model lets no barrier order through a plain flag.
    if (missing.fix() != null && access.order() == Event.Order.PLAIN) {
      process.markedAccess(access, flag, written);
    } else {
      process.access(access, flag, flag.name(), written);
    }
    if (fix != null && comesFirst) {
      process.line("// fix: " + fix + ";");
    }
  }

  /**
   * A plain access that ran whatever the flag said would be a data race even with the fix. A write
   * that the kernel makes only if the flag says so is ordered by that.
   */
  private void guardLaterAccesses(
      LitmusProcess process, Event load, Set<Event> accesses, String expected) {
    if (load.reads()
        && accesses.stream()
            .anyMatch(
                one ->
                    !one.equals(load)
                        && (one.order() == Event.Order.PLAIN
                            || (process.equals(other)
                                && one.writes()
                                && ProgramOrder.holds(
                                    otherEvents, load, one, ReorderKind.LOAD_STORE))))) {
      process.onlyIf(process.register(load) + " == " + expected);
    }
  }

  private List<String> outcome() {
    List<String> terms = new ArrayList<>();
    Step pivot = new Step(own, cycle.pivot(), published());
    Step link = new Step(other, cycle.link(), other.value());
    terms.add(loads ? link.precedes(pivot, FLAG) : pivot.precedes(link, FLAG));
    for (int i = 0; i < crossings.size(); i++) {
      Step reordered = new Step(own, crossings.get(i).reordered(), own.value());
      Step partner = new Step(other, partner(i), other.value());
      String name = data(i).name();
      terms.add(loads ? reordered.precedes(partner, name) : partner.precedes(reordered, name));
    }
    return terms;
  }

  private String published() {
    return dependent ? data(0).name() : own.value();
  }

  private Location data(int crossing) {
    return Location.integer(crossings.size() == 1 ? "data" : "data" + crossing);
  }

  private Event partner(int crossing) {
    return Optional.ofNullable(crossings.get(crossing).partner()).orElse(UNSEEN_STORE);
  }

  /** An access in its process, and the value that it stores if it does. */
  private record Step(LitmusProcess process, Event access, String written) {
    /** The term that holds only if this access reached {@code location} before the later one. */
    String precedes(Step later, String location) {
      if (access.writes() && later.access.reads()) {
        return later.process.result(later.access) + "=" + written;
      }
      return access.reads() ? process.result(access) + "=0" : location + "=" + later.written;
    }
  }
}
