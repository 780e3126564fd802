package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import dev.ozz.core.search.Focus;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.NonCallSites;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;

/** How far a campaign has got into its focus, and which calls lead there. */
final class FocusMap {
  private static final int WATCHED_PROGRAMS = 50;

  private final Focus focus;
  private final Map<Focus.Function, Reach> functions = new ConcurrentHashMap<>();
  private final Set<Syscall> calls = ConcurrentHashMap.newKeySet();

  FocusMap(Focus focus) {
    this.focus = focus;
    focus.functions().forEach(function -> functions.put(function, Reach.UNREACHED));
  }

  /** Takes note of a call's profile, and says whether it reached a narrow focus. */
  boolean profiled(Syscall call, Trace trace) {
    if (!focus.isNarrow()) {
      return false;
    }
    boolean reached = false;
    for (Event event : trace.events()) {
      reached |= raise(event.site(), Reach.REACHED);
    }
    if (reached) {
      calls.add(call);
    }
    return reached;
  }

  /** Finds the unreached functions that the newest programs set off outside their calls. */
  void findUntested(List<Program> corpus, Guest guest, BooleanSupplier mustStop) {
    int size = corpus.size();
    for (int i = Math.max(0, size - WATCHED_PROGRAMS); i < size; i++) {
      if (!functions.containsValue(Reach.UNREACHED) || mustStop.getAsBoolean()) {
        return;
      }
      NonCallSites.during(Lowering.lower(corpus.get(i)), guest)
          .forEach(event -> raise(event.site(), Reach.UNTESTED));
    }
  }

  void tested(Hint hint, TestReport report) {
    for (TestReport.Reordering reordering : report.observed()) {
      raise(reordering.site(), Reach.REORDERED);
      raise(hint.pivot().site(), Reach.REORDERED);
    }
  }

  /** The calls that have reached the focus. It only grows. */
  Set<Syscall> calls() {
    return Collections.unmodifiableSet(calls);
  }

  List<FocusFunction> functions() {
    return functions.entrySet().stream()
        .map(one -> new FocusFunction(one.getKey().file(), one.getKey().name(), one.getValue()))
        .sorted(Comparator.comparing(FocusFunction::file).thenComparing(FocusFunction::function))
        .toList();
  }

  private boolean raise(long site, Reach reach) {
    List<Focus.Function> written = focus.functionsAt(site);
    written.forEach(
        one -> functions.merge(one, reach, BinaryOperator.maxBy(Comparator.naturalOrder())));
    return !written.isEmpty();
  }
}
