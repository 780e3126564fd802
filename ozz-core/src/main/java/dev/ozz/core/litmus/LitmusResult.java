package dev.ozz.core.litmus;

import java.util.List;

/** A test that did not run showed nothing, so it must never be counted as a pass. */
public sealed interface LitmusResult {
  LitmusFile file();

  /**
   * A final state.
   *
   * @param state its values, as herd7 prints them
   * @param satisfies whether the {@code exists} clause holds in it
   */
  record Outcome(String state, boolean satisfies) {}

  /**
   * A test that ran.
   *
   * @param complete false if the limit on runs cut the search short
   */
  record Explored(LitmusFile file, List<Outcome> outcomes, int runs, boolean complete)
      implements LitmusResult {
    public boolean observed() {
      return outcomes.stream().anyMatch(Outcome::satisfies);
    }

    /** Whether ozz showed what the test says that the LKMM forbids. */
    public boolean violates() {
      return observed() && !file.hasDataRace() && file.expected().orElse("").equals("Never");
    }
  }

  /** A test that ozz cannot run. */
  record NotRun(LitmusFile file, String reason) implements LitmusResult {}
}
