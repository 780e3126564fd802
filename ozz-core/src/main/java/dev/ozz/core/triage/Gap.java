package dev.ozz.core.triage;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pattern.Cycle;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.SiteTable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Two accesses of one thread between which a barrier may be missing, in program order.
 *
 * @param between what the thread did between the two, as far as that is known
 * @param after what it did after the later one, in any run
 */
record Gap(
    ReorderKind kind,
    int thread,
    Event earlier,
    Event later,
    List<Event> between,
    List<Event> after) {
  /**
   * The folders of the kernel's helpers, such as {@code wake_up_bit()}. Their callers need the
   * barriers.
   */
  private static final Pattern HELPERS = Pattern.compile("(kernel/sched|lib)/.*");

  /** The files whose locks {@code smp_mb__after_spinlock()} may follow. */
  private static final String SPINLOCK = "qspinlock";

  /** The access that the other thread sees in its place, while the other one is out of order. */
  Event pivot() {
    return kind == ReorderKind.LOAD_LOAD ? earlier : later;
  }

  /** How the two threads met across this gap in {@code run}, a failing one under {@code plan}. */
  Optional<Cycle> cycleIn(PairProfile run, Plan plan) {
    List<Event> own = run.of(thread).events();
    Event reordered = kind == ReorderKind.LOAD_LOAD ? later : earlier;
    List<Plan.Request> requests = plan.requestsOf(thread);
    boolean requested =
        requests.stream().anyMatch(one -> reordered.isAt(one.site(), one.occurrence()));
    List<Event> crossing =
        own.stream()
            .filter(event -> !event.unlocks())
            .filter(
                event ->
                    requested
                        ? requests.stream()
                            .anyMatch(one -> event.isAt(one.site(), one.occurrence()))
                        : event.isAt(reordered.site(), reordered.occurrence()))
            .toList();
    return own.stream()
        .filter(event -> event.isAt(pivot().site(), pivot().occurrence()))
        .findFirst()
        .flatMap(pivot -> Cycle.find(kind, pivot, crossing, run.of(1 - thread).events()));
  }

  /** Whether the barrier belongs just after the earlier access, and not just before the later. */
  boolean followsEarlier(SiteTable sites) {
    return kind == ReorderKind.LOAD_LOAD
        || (kind == ReorderKind.STORE_LOAD
            && (isAtomic(earlier)
                || (startsWorkItem(earlier, sites) && !startsWorkItem(later, sites))
                || (!inHelper(earlier, sites)
                    && (inHelper(later, sites) || loadsInCallee(sites)))));
  }

  /**
   * Whether the storing function is still running at the load, in some function that it has called.
   * That one has other callers, which need no barrier.
   */
  private boolean loadsInCallee(SiteTable sites) {
    String caller = compiledIn(earlier, sites);
    return !caller.isEmpty()
        && !caller.equals(compiledIn(later, sites))
        && !hasFreeBarrierAtEnd(sites)
        && after.stream().anyMatch(event -> caller.equals(compiledIn(event, sites)))
        && after.stream().noneMatch(event -> event.site() == earlier.site());
  }

  /** A worker's trace ends with its item, so nothing shows that this code is the item's caller. */
  private static boolean startsWorkItem(Event access, SiteTable sites) {
    return SiteName.of(access.site(), sites).isWithin("process_one_work"::equals);
  }

  private static String compiledIn(Event event, SiteTable sites) {
    return sites
        .find(event.site())
        .map(site -> site.frames().get(site.frames().size() - 1).function())
        .orElse("");
  }

  /** Whether a full barrier just before the later access costs x86 nothing, and so stays there. */
  boolean hasFreeBarrierAtEnd(SiteTable sites) {
    return isAtomic(later) || endsUnderSpinlock(sites);
  }

  boolean endsUnderSpinlock(SiteTable sites) {
    return between.stream()
        .filter(event -> event.locks() || event.unlocks())
        .reduce((one, next) -> next)
        .filter(Event::locks)
        .flatMap(lock -> sites.find(lock.site()))
        .filter(lock -> lock.frames().stream().anyMatch(frame -> frame.file().contains(SPINLOCK)))
        .isPresent();
  }

  /** Whether {@code smp_mb__before_atomic()} and {@code smp_mb__after_atomic()} work on it. */
  static boolean isAtomic(Event access) {
    return access.kind() == Event.Kind.RMW && access.order() != Event.Order.PLAIN;
  }

  static boolean inHelper(Event access, SiteTable sites) {
    return HELPERS.matcher(SiteName.of(access.site(), sites).written().file()).matches();
  }
}
