package dev.ozz.core.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.testbed.FakeKernel;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The search of a pair and of a program, without a guest. */
class SearchTest implements PairSearch.Listener {
  private final FakeKernel kernel = new FakeKernel();
  private final PairSearch search = new PairSearch(kernel.target().start(), false, this);
  private final CallPair pair = FakeKernel.pair(FakeKernel.PROGRAM);
  private final List<Hint> tested = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private boolean stopsAtFailure;

  @Override
  public long tests() {
    return tested.size();
  }

  @Override
  public void tested(CallPair calls, Hint hint, JobResult result) {
    tested.add(hint);
  }

  @Override
  public void failed(Failure failure) {
    failures.add(failure);
  }

  @Override
  public boolean isOver() {
    return stopsAtFailure && !failures.isEmpty();
  }

  private ProgramSearch searchOf(Focus focus) {
    return new ProgramSearch(FakeKernel.PROGRAM, search, any -> true, focus, any -> true);
  }

  @Test
  void noNumberOfCrashesEndsASearchAndEachIsReportedWithItsTest() {
    List<Hint> hints = Hints.rank(search.profile(pair));
    kernel.crashesIn = job -> "take";

    search.test(pair, hints);

    assertThat(tested).hasSizeGreaterThan(5).isEqualTo(hints);
    assertThat(failures)
        .extracting(failure -> failure.scenario().plan())
        .isEqualTo(hints.stream().map(Hint::plan).toList());
  }

  @Test
  void aCrashWhileProfilingIsReportedAndCostsOnlyThatOrder() {
    kernel.crashesIn = job -> job.pair().plan().firstThread() == 1 ? "take" : null;

    assertThat(search.profile(pair)).extracting(PairProfile::firstThread).containsExactly(0);
    assertThat(failures)
        .extracting(failure -> failure.scenario().plan())
        .containsExactly(Plan.inTurn(1));
  }

  @Test
  void aSearchThatIsOverStartsNoMoreTestsAndIsNotComplete() {
    stopsAtFailure = true;
    kernel.crashesIn =
        job -> FakeKernel.overtakes(job, FakeKernel.DATA, FakeKernel.FLAG) ? "take" : null;
    ProgramSearch whole = searchOf(Focus.EVERYWHERE);

    whole.run();

    assertThat(failures).singleElement().extracting(Failure::tests).isEqualTo(tests());
    assertThat(tests()).isLessThan(whole.planned());
    assertThat(whole.isComplete()).isFalse();
  }

  @Test
  void aProgramGetsEveryHintOnceAndItsTotalIsRight() {
    ProgramSearch whole = searchOf(Focus.EVERYWHERE);

    whole.run();

    assertThat(whole.isComplete()).isTrue();
    assertThat(tests()).isEqualTo(whole.planned());
    assertThat(tested).containsExactlyInAnyOrderElementsOf(Hints.rank(search.profile(pair)));
  }

  @Test
  void noProfileAndNoTestIsLostToASingleDisturbance() {
    kernel.crashesIn =
        job -> FakeKernel.overtakes(job, FakeKernel.DATA, FakeKernel.FLAG) ? "take" : null;
    searchOf(Focus.EVERYWHERE).run();
    List<Hint> usualHints = List.copyOf(tested);
    int usualFailures = failures.size();
    tested.clear();
    failures.clear();
    Set<Job> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    kernel.disturbs = seen::add;

    searchOf(Focus.EVERYWHERE).run();

    assertThat(tested).isEqualTo(usualHints);
    assertThat(failures).isNotEmpty().hasSize(usualFailures);
  }

  @Test
  void aPairThatAlwaysDisturbsItselfCostsOneMoreTest() {
    List<Hint> hints = Hints.rank(search.profile(pair));
    kernel.ran.clear();
    kernel.disturbs = job -> true;

    search.test(pair, hints);

    assertThat(kernel.ran).hasSize(hints.size() + 1);
  }

  @Test
  void aFocusLeavesOutTheHintsOfOtherFiles() {
    searchOf(Focus.on(List.of("b.c"), kernel.sites())).run();

    assertThat(tested).extracting(Hint::kind).containsOnly(ReorderKind.LOAD_LOAD);
  }

  @Test
  void aCallThatAlwaysCrashesHidesNothingOfTheOthers() {
    kernel.crashesIn =
        job -> {
          if (FakeKernel.calls(job, "dup")) {
            return "dup";
          }
          return FakeKernel.overtakes(job, FakeKernel.DATA, FakeKernel.FLAG) ? "take" : null;
        };

    searchOf(Focus.EVERYWHERE).run();

    assertThat(failures).extracting(failure -> failure.crash().function()).contains("dup", "take");
  }

  @Test
  void aPlainRaceIsFoundByInterleaving() {
    kernel.crashesIn =
        job ->
            job.pair() != null
                    && job.pair().plan().requests().isEmpty()
                    && job.pair().plan().points().stream().anyMatch(point -> point.site() == 13)
                ? "take"
                : null;

    searchOf(Focus.EVERYWHERE).run();

    assertThat(failures).isNotEmpty().noneMatch(Failure::reorders);
  }
}
