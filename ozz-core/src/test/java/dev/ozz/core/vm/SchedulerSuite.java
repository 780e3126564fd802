package dev.ozz.core.vm;

import static dev.ozz.core.vm.Stage.call;
import static dev.ozz.core.vm.Stage.pair;
import static dev.ozz.core.vm.Stage.switching;
import static dev.ozz.core.vm.Stage.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.bench.Overheads;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.Plan.Point;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.core.vm.CallResult.Status;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every scheduler must do. Each subclass runs all of it on one. */
@Tag("kernel")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SchedulerSuite {
  private static final ExecutableCall COUNT = call("count", 5);
  private static final ExecutableCall OBSERVE = call("observe", 3);

  private Guest guest;
  private List<Event> stores;
  private List<Event> loads;

  abstract Guest start();

  @BeforeAll
  void boot() {
    guest = start();
    stores = Stage.accesses(guest, COUNT, Event.Kind.STORE);
    loads = Stage.accesses(guest, OBSERVE, Event.Kind.LOAD);
    assertThat(stores).extracting(Event::occurrence).containsExactly(1, 2, 3, 4, 5);
  }

  @AfterAll
  void stop() {
    guest.close();
  }

  private JobResult survive(Job job) {
    JobResult result = guest.run(job);
    assertThat(result.ending()).as(result.console()).isEqualTo(JobResult.Ending.SURVIVED);
    return result;
  }

  private long observed(Plan plan) {
    JobResult result = survive(pair(COUNT, OBSERVE, plan));
    assertThat(result.test().pointsFired()).isEqualTo(plan.points().size());
    return values(result).get(1);
  }

  static Job freeDuringSwitch(Guest guest) {
    Event dereference = Stage.accesses(guest, call("use"), Event.Kind.LOAD).get(1);
    return pair(call("use"), call("release"), switching(Point.before(0, dereference)));
  }

  @Test
  void eitherThreadGoesFirst() {
    assertThat(observed(Plan.inTurn(0))).isEqualTo(555);
    assertThat(observed(Plan.inTurn(1))).isZero();
  }

  @Test
  void switchesBeforeAndAfterASite() {
    assertThat(observed(switching(Point.before(0, stores.get(0))))).isZero();
    assertThat(observed(switching(Point.after(0, stores.get(0))))).isEqualTo(111);
  }

  @Test
  void switchesAtTheThirdOccurrence() {
    assertThat(observed(switching(Point.before(0, stores.get(2))))).isEqualTo(222);
    assertThat(observed(switching(Point.after(0, stores.get(2))))).isEqualTo(333);
  }

  @Test
  void switchesSeveralTimes() {
    Plan plan =
        switching(
            Point.after(0, stores.get(0)),
            Point.after(1, loads.get(0)),
            Point.before(0, stores.get(3)),
            Point.before(1, loads.get(2)));
    assertThat(observed(plan)).isEqualTo(135);
  }

  @Test
  void saysWhenAPointIsNeverReached() {
    Point sixth = new Point(0, stores.get(0).site(), 6, Plan.When.AFTER, 0);
    JobResult result = survive(pair(COUNT, OBSERVE, switching(sixth)));
    assertThat(result.test().pointsReached()).isZero();
    assertThat(values(result)).containsExactly(0L, 555L);
  }

  @Test
  void jobsThatShareASetUpEachGetTheirOwnPlan() {
    List<Job> jobs =
        stores.stream()
            .map(store -> pair(COUNT, OBSERVE, switching(Point.after(0, store))))
            .toList();
    List<JobResult> results = guest.run(jobs);
    assertThat(results)
        .extracting(r -> values(r).get(1))
        .containsExactly(111L, 222L, 333L, 444L, 555L);
    assertThat(results).allMatch(result -> result.calls().get(0).succeeded());
  }

  @Test
  void aLaterBatchStartsFromItsOwnSetUpWhetherOrNotItIsTheSame() {
    for (long steps : new long[] {2, 2, 4, 4, 2}) {
      Executable program =
          new Executable(List.of(call("reset"), call("count", steps), OBSERVE, call("peek")), 0);

      JobResult result = survive(Job.test(program, 2, 3, Plan.inTurn(0)));

      assertThat(result.calls()).allMatch(CallResult::succeeded);
      assertThat(result.calls().get(3).value()).isEqualTo(steps);
    }
  }

  @Test
  void everyTimedOperationRunsToItsEndOnAClockThatMoves() {
    Overheads overheads = Overheads.measure(guest, guest, 1);

    assertThat(Stream.of(overheads.idle(), overheads.armed()).flatMap(one -> one.values().stream()))
        .hasSize(2 * Calls.Operation.values().length)
        .allMatch(ratio -> ratio.median() > 0 && Double.isFinite(ratio.median()));
  }

  @Test
  void aMoveTradesTheCpusUnlessPreemptionIsOff() {
    Event store = Stage.accesses(guest, call("locate"), Event.Kind.STORE).get(0);
    Plan moving = switching(Point.moveBefore(0, store));

    assertThat(values(survive(pair(call("locate"), call("locate"), Plan.inTurn(0)))))
        .containsExactly(0L, 11L);
    assertThat(values(survive(pair(call("locate"), call("locate"), moving))))
        .containsExactly(1L, 0L);
    assertThat(values(survive(pair(call("locate", Stage.SPINLOCK), call("locate"), moving))))
        .containsExactly(0L, 11L);
  }

  @Test
  void aMoveIsLeftOutIfTheParkedThreadMayNotMove() {
    List<Event> steps = Stage.accesses(guest, COUNT, Event.Kind.STORE);
    Event store = Stage.accesses(guest, call("locate"), Event.Kind.STORE).get(0);
    Plan plan =
        switching(
            Point.after(0, steps.get(0)), Point.after(1, store), Point.moveBefore(0, steps.get(2)));

    assertThat(values(survive(pair(COUNT, call("locate"), plan)))).containsExactly(0L, 10L);
    for (long guard : List.of(Stage.SPINLOCK, Stage.PREPARED_WAIT, Stage.NO_MIGRATION)) {
      assertThat(values(survive(pair(COUNT, call("locate", guard), plan))))
          .containsExactly(0L, 11L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"await", "poll"})
  void aThreadThatWaitsGivesWay(String waiter) {
    JobResult result = survive(pair(call(waiter), call("post", 7), Plan.inTurn(0)));
    assertThat(values(result)).containsExactly(7L, 0L);
    assertThat(result.test().yields()).isEqualTo(1);
  }

  @Test
  void aThreadThatNeverWakesStallsNothing() {
    for (int first = 0; first < 2; first++) {
      assertThat(survive(pair(call("await"), OBSERVE, Plan.inTurn(first))).calls())
          .extracting(CallResult::status)
          .containsExactly(Status.FINISHED, Status.UNFINISHED, Status.FINISHED);
      assertThat(survive(pair(OBSERVE, call("await"), Plan.inTurn(first))).calls())
          .extracting(CallResult::status)
          .containsExactly(Status.FINISHED, Status.FINISHED, Status.UNFINISHED);
    }
  }

  @Test
  void bothThreadsSleepAndWakeAgain() {
    JobResult result = survive(pair(call("nap", 60, 1), call("nap", 10, 2), Plan.inTurn(0)));
    assertThat(result.calls()).allMatch(call -> call.status() == Status.FINISHED);
    assertThat(result.calls().get(1).events())
        .as("traced after its sleep")
        .last()
        .matches(event -> event.kind() == Event.Kind.LOAD);
  }

  @Test
  void bothThreadsSleepForGood() {
    assertThat(survive(pair(call("await"), call("await"), Plan.inTurn(0))).calls())
        .extracting(CallResult::status)
        .containsExactly(Status.FINISHED, Status.UNFINISHED, Status.UNFINISHED);
  }

  @ParameterizedTest
  @ValueSource(longs = {Stage.SPINLOCK, Stage.MUTEX})
  void theParkedThreadRunsOnWhenItHoldsTheLock(long lock) {
    Plan plan = switching(Point.after(0, stores.get(1)));
    JobResult result = survive(pair(call("count", 5, lock), call("observe", 3, lock), plan));
    assertThat(values(result)).containsExactly(0L, 555L);
    assertThat(result.test().pointsFired()).isEqualTo(1);
    assertThat(result.test().yields()).isEqualTo(1);
  }

  @Test
  void theParkedCpuAnswersAnIpi() {
    Plan plan = switching(Point.after(0, stores.get(1)));
    JobResult result = survive(pair(COUNT, call("ask_cpu", 0), plan));
    assertThat(result.calls().get(2).succeeded()).isTrue();
    assertThat(values(result)).containsExactly(0L, 0L);
    assertThat(result.test().yields()).isEqualTo(1);
  }

  @Test
  void aGracePeriodWaitsForAParkedReaderAndNoOneElse() {
    Event inside = Stage.accesses(guest, call("read_rcu"), Event.Kind.LOAD).get(0);
    Job reader = pair(call("read_rcu"), call("grace"), switching(Point.after(0, inside)));
    assertThat(values(survive(reader)).get(0)).isEqualTo(1);
    Job bystander = pair(OBSERVE, call("grace"), switching(Point.after(0, loads.get(0))));
    assertThat(values(survive(bystander)).get(0)).isEqualTo(22);
  }

  @Test
  void noSwitchExposesAPendingStore() {
    Event store = stores.get(0);
    Plan plan =
        new Plan(0, List.of(Point.after(0, store)), List.of(Plan.Request.delayStoreAt(0, store)));
    assertThat(values(survive(pair(COUNT, call("peek"), plan.inOrder()))).get(1)).isEqualTo(1);
    assertThat(values(survive(pair(COUNT, call("peek"), plan))).get(1)).isZero();
    assertThat(survive(pair(COUNT, OBSERVE, plan)).test().effective()).isTrue();
  }

  @Test
  void anObjectFreedDuringASwitchIsReported() {
    List<JobResult> results = guest.run(Collections.nCopies(2, freeDuringSwitch(guest)));
    assertThat(results).as("a batch stops at its first crash").hasSize(1);
    assertThat(results.get(0).console()).contains("BUG: KASAN: slab-use-after-free");
    assertThat(observed(Plan.inTurn(0))).isEqualTo(555);
  }

  @Test
  void aStoreDelayedPastAFreeIsReported() {
    List<Event> both = Stage.accesses(guest, call("use", 1), Event.Kind.STORE);
    Plan plan =
        new Plan(
            0,
            List.of(Point.after(0, both.get(1))),
            List.of(Plan.Request.delayStoreAt(0, both.get(0))));
    survive(pair(call("use", 1), call("release"), plan.inOrder()));
    assertThat(guest.run(pair(call("use", 1), call("release"), plan)).console())
        .contains("delayed store to freed memory, site " + Long.toHexString(both.get(0).site()));
  }

  @Test
  void theTeardownReleasesFilesAndWhatItDefersIsProfiledToo() {
    ExecutableCall eventfd = ExecutableCall.plain("eventfd2", 290, List.of(), List.of());
    JobResult result =
        survive(Job.sequential(new Executable(List.of(eventfd), 0), Job.Option.PROFILE));

    assertThat(result.deferred().teardown().events())
        .flatExtracting(
            event ->
                Stage.KERNEL.sites().find(event.site()).stream()
                    .flatMap(site -> site.frames().stream())
                    .toList())
        .anyMatch(frame -> frame.function().equals("eventfd_release"));
    assertThat(result.deferred().pieces())
        .anyMatch(
            one ->
                one.call() == 1 && one.piece().kind() == ThreadKind.RCU && !one.events().isEmpty());
  }

  @Test
  void aLoneCallThatOverflowsItsProfileSaysSoAndRunsToItsEnd() {
    Executable program =
        new Executable(List.of(call("reset"), call("count", 300_000), call("observe", 1)), 0);
    JobResult result = survive(Job.sequential(program, Job.Option.PROFILE));
    assertThat(result.calls())
        .extracting(CallResult::truncated)
        .containsExactly(false, true, false);
    assertThat(values(result)).containsExactly(0L, 300_000L);
    assertThat(result.calls().get(2).events()).isNotEmpty();
  }

  @Test
  void aLoneProfileShowsWhichStoresChangeNothing() {
    Executable program =
        new Executable(List.of(call("reset"), call("count", 1), call("count", 2)), 0);
    assertThat(survive(Job.sequential(program, Job.Option.PROFILE)).calls().get(2).events())
        .filteredOn(event -> event.site() == stores.get(0).site())
        .extracting(event -> event.has(Event.Flag.UNCHANGED))
        .containsExactly(true, false);
  }

  @Test
  void aLoneProfileShowsTheObjectsThatACallAllocates() {
    Executable program = new Executable(List.of(call("reset"), call("use")), 0);
    List<CallResult> calls = survive(Job.sequential(program, Job.Option.PROFILE)).calls();
    List<Event> objects =
        calls.get(0).events().stream().filter(one -> one.kind() == Event.Kind.NEW_OBJECT).toList();

    assertThat(calls.get(1).events())
        .anyMatch(load -> load.reads() && objects.stream().anyMatch(load::overlaps));
  }

  @Test
  void aJobThatMayEndWithItsPairLeavesTheNextWhole() {
    Executable program = new Executable(List.of(call("reset"), COUNT, OBSERVE, OBSERVE), 0);
    List<JobResult> results =
        guest.run(
            List.of(
                Job.test(program, 1, 2, Plan.inTurn(0), Job.Option.PROFILE, Job.Option.PAIR_ONLY),
                Job.test(program, 1, 2, Plan.inTurn(1))));
    assertThat(values(results.get(0))).containsExactly(0L, 555L);
    assertThat(results.get(0).calls().get(2).events()).isNotEmpty();
    assertThat(results.get(1).calls())
        .extracting(CallResult::value)
        .containsExactly(0L, 0L, 0L, 555L);
  }

  @Test
  void anEndlessTestIsGivenUpWithoutAStallReport() {
    JobResult result = survive(pair(call("count", 5_000_000), OBSERVE, Plan.inTurn(0)));
    assertThat(result.test().disturbed()).isTrue();
    assertThat(result.calls().get(1).truncated()).isTrue();
  }
}
