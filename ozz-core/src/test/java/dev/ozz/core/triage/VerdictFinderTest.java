package dev.ozz.core.triage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.testbed.FakeKernel;
import dev.ozz.core.vm.DeferredWork;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.text.ProgramParser;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Guests that misbehave in ways which no real kernel does on request. */
class VerdictFinderTest {
  private static final TestProgram PROGRAM =
      TestProgram.of(
          new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.LENIENT)
              .parse("test", "dup(0x3)\nclose(0x4)\nfstat(0x3, 0x0)\n")
              .program());
  private static final JobResult SURVIVES = result(JobResult.Ending.SURVIVED, "");

  private static JobResult result(JobResult.Ending ending, String console) {
    return new JobResult(
        ending,
        List.of(),
        Map.of(),
        List.of(),
        DeferredWork.NONE,
        TestReport.NONE,
        console,
        List.of());
  }

  private static JobResult badAccess(String direction, String function) {
    return result(
        JobResult.Ending.CRASHED,
        "BUG: KASAN: null-ptr-deref in %s+0x1/0x2\n%s of size 8 at addr 0\n"
            .formatted(function, direction));
  }

  /** A guest whose fate depends on the names of the calls that it is given. */
  private static JobRunner runner(Function<List<String>, JobResult> fate) {
    Guest guest =
        new Guest() {
          @Override
          public List<JobResult> run(List<Job> jobs) {
            return List.of(
                fate.apply(
                    jobs.get(0).program().calls().stream().map(ExecutableCall::name).toList()));
          }

          @Override
          public void reset() {}

          @Override
          public void close() {}
        };
    return new JobRunner(guest, SiteTable.of(List.of()), () -> false);
  }

  @Test
  void minimisingKeepsToOneBugAndCollectsItsTitles() {
    JobRunner runner =
        runner(
            calls -> {
              if (!calls.contains("fstat")) {
                return SURVIVES;
              }
              String direction = calls.contains("close") ? "Read" : "Write";
              return badAccess(direction, calls.contains("dup") ? "wanted" : "unrelated");
            });
    Failure failure = Failure.inOrder(runner.crashOf(badAccess("Read", "wanted")), PROGRAM, 0);
    FailureCheck check = new FailureCheck(runner, failure, other -> {});

    Diagnosis diagnosis = new VerdictFinder(check, failure, 5).judge(event -> false);

    assertThat(diagnosis.verdict()).isEqualTo(Verdict.SEQUENTIAL);
    assertThat(diagnosis.program().callNames()).containsExactly("dup", "fstat");
    assertThat(check.titles())
        .containsExactly(
            "KASAN: null-ptr-deref Read in wanted", "KASAN: null-ptr-deref Write in wanted");
  }

  @Test
  void aCallIsNotRemovedBecauseItsEffectLingersFromAnEarlierTry() {
    AtomicBoolean armed = new AtomicBoolean();
    JobResult crash = badAccess("Read", "tripped");
    JobRunner runner =
        runner(
            calls -> {
              armed.compareAndSet(false, calls.contains("dup"));
              return calls.contains("close") && armed.getAndSet(false) ? crash : SURVIVES;
            });
    Failure failure = Failure.inOrder(runner.crashOf(crash), PROGRAM, 0);

    Diagnosis diagnosis =
        new VerdictFinder(new FailureCheck(runner, failure, other -> {}), failure, 5)
            .judge(event -> false);

    assertThat(diagnosis.program().callNames()).containsExactly("dup", "close");
  }

  @Test
  void aCrashThatComesBackInAMinorityOfRunsIsFlaky() {
    AtomicInteger jobs = new AtomicInteger();
    JobResult crash = badAccess("Read", "rarely");
    JobRunner runner =
        runner(calls -> calls.size() == 3 && jobs.incrementAndGet() % 3 == 0 ? crash : SURVIVES);
    Failure failure = Failure.inOrder(runner.crashOf(crash), PROGRAM, 0);

    Diagnosis diagnosis =
        new VerdictFinder(new FailureCheck(runner, failure, other -> {}), failure, 6)
            .judge(event -> false);

    assertThat(diagnosis.verdict()).isEqualTo(Verdict.FLAKY);
    assertThat(diagnosis.replays().hits()).isEqualTo(2);
  }

  @Test
  void aGuestThatWasOnlySlowMakesNoFinding() {
    JobRunner runner = runner(calls -> SURVIVES);
    Crash silence = runner.crashOf(result(JobResult.Ending.HUNG, ""));

    assertThat(
            new Triage(new FakeKernel().target(), runner, other -> {}, 5)
                .judge(Failure.inOrder(silence, PROGRAM, 0)))
        .isEmpty();
  }
}
