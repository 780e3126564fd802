package dev.ozz.core.pair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.DeferredWork;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.PieceResult;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.exec.Executable;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfiledRunTest {
  private static final List<Event> THREE_STORES =
      Collections.nCopies(3, new Event(Event.word(1, Event.Kind.STORE, Event.Order.ONCE), 1, 8, 8));

  private static TestProgram programOf(int calls) {
    return new TestProgram.Compiled(
        "",
        Collections.nCopies(calls, "call"),
        new Executable(Collections.nCopies(calls, Calls.routine("call", 0, 0, 0)), 0));
  }

  private static PieceResult piece(int call, ThreadKind kind, String name, int queuedAt) {
    return new PieceResult(
        new Piece(kind, name, 1, false),
        call,
        PieceResult.Placement.APART,
        -1,
        queuedAt,
        0,
        IntList.of(),
        THREE_STORES);
  }

  private static ProfiledRun run(int calls, List<PieceResult> pieces) {
    CallResult call =
        new CallResult(
            CallResult.Status.FINISHED,
            0,
            0,
            CallResult.Sleep.NONE,
            List.of(),
            IntList.of(),
            List.of(),
            THREE_STORES,
            false);
    return new ProfiledRun(
        programOf(calls),
        new JobResult(
            JobResult.Ending.SURVIVED,
            Collections.nCopies(calls, call),
            Map.of(),
            List.of(),
            new DeferredWork(call, pieces, false),
            TestReport.NONE,
            "",
            List.of()));
  }

  private static List<String> namesOf(ProfiledRun run) {
    return run.candidates().stream()
        .map(one -> name(one.first()) + " " + name(one.second()))
        .toList();
  }

  private static String name(TestThread thread) {
    return thread.piece() == null ? "call" + thread.call() : thread.piece().name();
  }

  @Test
  void aPieceMeetsEveryCallAndTheTeardownWhichMeetsNoCall() {
    ProfiledRun run = run(2, List.of(piece(0, ThreadKind.TIMER, "timer", 2)));

    assertThat(namesOf(run))
        .containsExactly("call0 call1", "call0 timer", "timer call1", "timer call2");
  }

  @Test
  void aCallMeetsItsOwnWorkOnlyFromWhereItQueuedIt() {
    ProfiledRun run =
        run(
            1,
            List.of(
                piece(0, ThreadKind.TIMER, "timer", 2), piece(0, ThreadKind.WORK, "chained", -1)));

    assertThat(namesOf(run)).containsExactly("call0 timer", "timer call1", "chained call1");
    assertThat(run.candidates().get(0).trace0().events()).hasSize(1);
  }

  @Test
  void everyPairGivesAJobThatMakesEachCallOnceAndSurvivesALongerProgram() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int calls = random.nextInt(1, 6);
      List<PieceResult> pieces = new ArrayList<>();
      for (int i = random.nextInt(5); i > 0; i--) {
        ThreadKind kind = ThreadKind.values()[random.nextInt(1, ThreadKind.values().length)];
        pieces.add(piece(random.nextInt(calls + 1), kind, "f" + i, random.nextInt(-1, 3)));
      }
      ProfiledRun run = run(calls, pieces);
      for (ProfiledRun.Candidate candidate : run.candidates()) {
        CallPair pair = run.pairOf(candidate);
        Job job = pair.job(Plan.inTurn(0));
        int position = job.pair().position();
        CallPair shifted =
            pair.in(
                programOf(calls + 2),
                pair.ownCalls().stream().map(call -> call + 2).toList(),
                Map.of());

        assertThat(job.order())
            .doesNotHaveDuplicates()
            .containsAll(IntStream.range(0, calls).boxed().toList());
        assertThat(job.order().get(position)).isEqualTo(pair.first());
        assertThat(job.order().indexOf(pair.second()) - position)
            .isEqualTo(Integer.signum(pair.second() - pair.first()));
        assertThat(shifted.threads())
            .containsExactly(
                pair.thread0().withCall(pair.first() + 2),
                pair.thread1().withCall(pair.second() + 2));
      }
    }
  }
}
