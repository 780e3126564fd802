package dev.ozz.core.triage;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.ThreadName;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.PieceResult;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Names the threads of a test. A softirq or task work may run in the middle of a call, and gives
 * the thread its name if the accesses that matter are its own.
 */
final class ThreadNames {
  private ThreadNames() {}

  static List<ThreadName> of(Scenario scenario, JobRunner runner) {
    JobResult run = runner.run(scenario.job(Job.Option.PROFILE));
    return List.of(of(scenario, run, 0), of(scenario, run, 1));
  }

  private static ThreadName of(Scenario scenario, JobResult run, int thread) {
    CallPair pair = scenario.pair();
    TestThread own = pair.threads().get(thread);
    int position = position(scenario.plan(), run, thread, pair.trace(run, thread).events());
    return run.deferred().pieces().stream()
        .filter(one -> one.placement() == PieceResult.Placement.INSIDE && one.thread() == thread)
        .filter(one -> one.firstEvent() <= position && position < one.endEvent())
        .reduce((outer, inner) -> inner)
        .map(one -> ThreadName.of(pair.program().nameOf(one.call()), one.piece()))
        .orElseGet(() -> ThreadName.of(pair.program().nameOf(own.call()), own.piece()));
  }

  /** Of the thread's first access that is reordered, meets such an access, or is a switch. */
  private static int position(Plan plan, JobResult run, int thread, List<Event> events) {
    Stream<Predicate<Event>> reordered =
        plan.requestsOf(thread).stream()
            .map(one -> event -> event.isAt(one.site(), one.occurrence()));
    Stream<Predicate<Event>> meeting =
        run.test().observed().stream()
            .filter(one -> one.thread() != thread)
            .map(one -> event -> event.site() == one.otherSite());
    Stream<Predicate<Event>> switching =
        plan.pointsOf(thread).stream()
            .map(one -> event -> event.isAt(one.site(), one.occurrence()));
    return Stream.concat(reordered, Stream.concat(meeting, switching))
        .flatMapToInt(
            matters -> IntStream.range(0, events.size()).filter(i -> matters.test(events.get(i))))
        .findFirst()
        .orElse(events.size() - 1);
  }
}
