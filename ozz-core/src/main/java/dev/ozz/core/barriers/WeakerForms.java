package dev.ozz.core.barriers;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.FailureList;
import dev.ozz.core.search.PairSearch;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tries the pairs of a needed barrier again, with each weaker form in its place. */
final class WeakerForms {
  private static final int MAX_HINTS = 64;

  private final BarrierSearch.Setup setup;
  private final JobRunner runner;
  private final PairSearch intact;

  WeakerForms(BarrierSearch.Setup setup, JobRunner runner, PairSearch intact) {
    this.setup = setup;
    this.runner = runner;
    this.intact = intact;
  }

  /** Goes on when time is up, since half a trial would pass a form that is too weak. */
  void tryAll(Barrier barrier) {
    for (Optional<CallPair> next = barrier.nextForWeakerForms();
        next.isPresent();
        next = barrier.nextForWeakerForms()) {
      CallPair pair = next.get();
      List<PairProfile> profiles = intact.profile(pair);
      for (Form form : barrier.weakerForms()) {
        List<Hint> hints =
            Hints.across(profiles, barrier.sites(), form.order()).stream()
                .limit(MAX_HINTS)
                .toList();
        JobRunner weakened =
            runner.dropping(
                Stream.concat(setup.target().dropped().stream(), barrier.replacedBy(form))
                    .toList());
        if (failsOnlyOn(weakened, pair, hints)) {
          barrier.noteTooWeak(form);
        }
      }
      barrier.noteTriedWhenWeaker();
    }
  }

  private boolean failsOnlyOn(JobRunner weakened, CallPair pair, List<Hint> hints) {
    return hints.stream()
        .anyMatch(hint -> fails(weakened, pair, hint) && !fails(runner, pair, hint));
  }

  private boolean fails(JobRunner on, CallPair pair, Hint hint) {
    FailureList listener = new FailureList();
    new PairSearch(on, setup.silentBugs(), listener).test(pair, List.of(hint));
    return listener.failures().stream()
        .map(Failure::scenario)
        .anyMatch(one -> one != null && one.reorders());
  }
}
