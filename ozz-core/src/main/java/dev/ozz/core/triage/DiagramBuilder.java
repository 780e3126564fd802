package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pattern.Cycle;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.TestReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what the two CPUs do in a finding's test, row by row. */
final class DiagramBuilder {
  private static final int MAX_ACCESSES = 6;

  private final Target target;
  private final SourceStatements statements;
  private final List<DiagramRow> rows = new ArrayList<>();

  private DiagramBuilder(Target target) {
    this.target = target;
    this.statements = new SourceStatements(target.kernel());
  }

  static List<DiagramRow> of(
      Target target, Diagnosis diagnosis, @Nullable Cycle cycle, @Nullable SilentBug silent) {
    DiagramBuilder builder = new DiagramBuilder(target);
    Scenario scenario = diagnosis.scenario();
    FixFinder.Fix fix = diagnosis.fix();
    Plan.Point move = scenario == null ? null : scenario.pair().move();
    if (move != null) {
      builder.at(
          move.thread(), "is moved off its CPU before" + pass(move.occurrence()), move.site());
      builder.say(1 - move.thread(), "gets that CPU");
    }
    if (scenario != null
        && scenario.pair().first() == scenario.pair().second()
        && !scenario.pair().thread0().isDeferred()) {
      builder.say(0, "defers it; goes on, on another CPU");
    }
    if (scenario != null && fix != null) {
      builder.reordering(
          scenario.plan(), fix, cycle, diagnosis.hits().get(0).result().test().observed());
    } else if (scenario != null) {
      builder.interleaving(scenario.plan());
    }
    if (scenario != null && silent != null) {
      builder.ending(scenario.pair(), silent);
    }
    return builder.rows;
  }

  /** The calls after the pair run on CPU 0. */
  private void ending(CallPair pair, SilentBug silent) {
    int thread = pair.threads().indexOf(TestThread.ofCall(silent.call()));
    boolean ofPair = thread >= 0;
    say(
        Math.max(thread, 0),
        "=> "
            + silent.symptom().noun()
            + (ofPair ? "" : " in " + pair.program().callNames().get(silent.call())));
  }

  /** The other thread's access to the word that the barrier's thread does not read late or old. */
  private void counterpart(Gap gap, @Nullable Cycle cycle, boolean readsOld) {
    if (cycle == null) {
      return;
    }
    Event access =
        readsOld && gap.kind() == ReorderKind.STORE_LOAD
            ? cycle.crossings().get(0).partner()
            : cycle.link();
    if (access != null) {
      String asRead = readsOld ? "loads the old value" : "loads the new value";
      at(1 - gap.thread(), access.writes() ? "stores" : asRead, access);
    }
  }

  private void interleaving(Plan plan) {
    say(plan.firstThread(), "starts");
    for (Plan.Point point : plan.points()) {
      stops(point);
      say(1 - point.thread(), "runs");
    }
    if (plan.points().isEmpty()) {
      say(1 - plan.firstThread(), "runs when the other ends or sleeps");
    }
  }

  private void reordering(
      Plan plan, FixFinder.Fix fix, @Nullable Cycle cycle, List<TestReport.Reordering> observed) {
    Gap gap = fix.gap();
    int thread = gap.thread();
    Optional<Plan.Point> pause = plan.pointsOf(1 - thread).stream().findFirst();
    boolean otherStarts = plan.firstThread() != thread;
    pause.filter(point -> otherStarts).ifPresent(this::stops);
    Remedy remedy = fix.remedy();
    String missing = "/* missing " + (remedy == null ? "barrier" : remedy.name()) + " */";
    List<TestReport.Reordering> shown =
        observed.stream().filter(one -> one.thread() == thread).limit(MAX_ACCESSES).toList();
    if (plan.requestsOf(thread).get(0).action() == Plan.Action.READ_OLD_VALUE) {
      shown.forEach(one -> at(1 - thread, "stores " + hex(one.missed()), one.otherSite()));
      counterpart(gap, cycle, true);
      pause.filter(point -> !otherStarts).ifPresent(this::stops);
      at(
          thread,
          gap.kind().earlierStores() ? "stores, but late" : "loads the new value",
          gap.earlier());
      say(thread, missing);
      shown.forEach(one -> at(thread, stale(one), one.site()));
    } else {
      plan.requestsOf(thread).stream().limit(MAX_ACCESSES).forEach(this::pending);
      say(thread, missing);
      at(
          thread,
          gap.kind().laterStores() ? "stores, and is seen first" : "loads early",
          gap.later());
      counterpart(gap, cycle, false);
      shown.forEach(this::overtaken);
      if (shown.isEmpty()) {
        say(1 - thread, "frees it, or gets there unseen");
      }
      pause.filter(point -> !otherStarts).ifPresent(this::stops);
    }
    observed.stream()
        .filter(one -> one.thread() != thread)
        .limit(MAX_ACCESSES)
        .forEach(this::alsoReordered);
  }

  private void stops(Plan.Point point) {
    String when = point.when().name().toLowerCase(Locale.ROOT);
    at(point.thread(), "stops " + when + pass(point.occurrence()), point.site());
  }

  private void pending(Plan.Request request) {
    long word = target.sites().find(request.site()).map(Site::word).orElse(0L);
    if (Event.has(word, Event.Flag.LOCK)) {
      say(request.thread(), "unlocks, but late");
      return;
    }
    String verb = request.action() == Plan.Action.READ_LATE ? "loads" : "stores";
    at(
        request.thread(),
        (Event.kindOf(word) == Event.Kind.RMW ? "updates" : verb)
            + ", but late"
            + pass(request.occurrence()),
        request.site());
  }

  /** What the other thread does to an access that has yet to happen. */
  private void overtaken(TestReport.Reordering one) {
    at(
        1 - one.thread(),
        one.action() == Plan.Action.READ_LATE ? "gets there first" : stale(one),
        one.otherSite());
  }

  private void alsoReordered(TestReport.Reordering one) {
    if (one.action() == Plan.Action.READ_OLD_VALUE) {
      at(one.thread(), stale(one), one.site());
    } else {
      at(one.thread(), "is late too" + pass(one.occurrence()), one.site());
      overtaken(one);
    }
  }

  private static String stale(TestReport.Reordering one) {
    return "loads %s, not %s".formatted(hex(one.seen()), hex(one.missed()));
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  private static String pass(int occurrence) {
    return occurrence == 1 ? "" : " (pass " + occurrence + ")";
  }

  private void say(int thread, String what) {
    add(new DiagramRow(thread, what, null, null));
  }

  /** A list operation makes several accesses on one line, which need only one row. */
  private void add(DiagramRow row) {
    if (rows.isEmpty() || !rows.get(rows.size() - 1).equals(row)) {
      rows.add(row);
    }
  }

  private void at(int thread, String what, Event event) {
    at(thread, what + pass(event.occurrence()), event.site());
  }

  private void at(int thread, String what, long site) {
    Site.Frame place = SiteName.of(site, target.sites()).written();
    add(new DiagramRow(thread, what, place, statements.textAt(place).orElse(null)));
  }
}
