package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.journal.SiteMarks;
import dev.ozz.core.model.Event;
import dev.ozz.core.search.Focus;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.type.Syscall;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** How far a campaign has got into its focus, and which calls lead there. */
final class FocusMap {
  private final Focus focus;
  private final SiteMarks marks;
  private final Long2ObjectMap<Reach> sites = new Long2ObjectOpenHashMap<>();
  private final Set<Syscall> calls = ConcurrentHashMap.newKeySet();

  /** {@code marks} is told of every site, in focus or not. */
  FocusMap(Focus focus, SiteMarks marks) {
    this.focus = focus;
    this.marks = marks;
  }

  Focus focus() {
    return focus;
  }

  /** Takes note of a call's profile, and says whether it reached a narrow focus. */
  boolean profiled(Syscall call, Trace trace) {
    marks.add(trace.events());
    boolean reached = focus.isNarrow() && raise(trace.events(), Reach.REACHED);
    if (reached) {
      calls.add(call);
    }
    return reached;
  }

  synchronized void tested(Hint hint, TestReport report) {
    marks.add(report);
    raise(hint.pivot().site(), report.observed().isEmpty() ? Reach.TRIED : Reach.REORDERED);
    hint.reordered().forEach(one -> raise(one.access().site(), Reach.TRIED));
    report.observed().forEach(one -> raise(one.site(), Reach.REORDERED));
  }

  /** The calls that have reached the focus. It only grows. */
  Set<Syscall> calls() {
    return Collections.unmodifiableSet(calls);
  }

  /** That of the site which has got furthest. */
  synchronized Reach reachOf(LongSet some) {
    return some.longStream()
        .mapToObj(site -> sites.getOrDefault(site, Reach.UNREACHED))
        .reduce(Reach.UNREACHED, Reach::or);
  }

  synchronized List<FocusFunction> functions() {
    Map<Focus.Function, Reach> functions = new HashMap<>();
    focus.forEach(
        (site, written) ->
            written.forEach(
                one ->
                    functions.merge(
                        one, sites.getOrDefault((long) site, Reach.UNREACHED), Reach::or)));
    return functions.entrySet().stream()
        .map(one -> new FocusFunction(one.getKey().file(), one.getKey().name(), one.getValue()))
        .sorted(Comparator.comparing(FocusFunction::file).thenComparing(FocusFunction::function))
        .toList();
  }

  private synchronized boolean raise(List<Event> events, Reach reach) {
    boolean inFocus = false;
    for (Event event : events) {
      inFocus |= raise(event.site(), reach);
    }
    return inFocus;
  }

  private boolean raise(long site, Reach reach) {
    boolean inFocus = focus.isNarrow() && focus.allows(site);
    if (inFocus) {
      sites.put(site, sites.getOrDefault(site, reach).or(reach));
    }
    return inFocus;
  }
}
