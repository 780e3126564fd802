package dev.ozz.core.report;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A judged crash. This record is {@code finding.json}: fields may be added, never changed.
 *
 * @param signature what a replay's crash must match
 * @param function where it crashed; empty if the report names no function
 * @param testsToTrigger reorder tests run, in all guests, up to the first crash of the last run
 *     that found it
 * @param silent null if the kernel crashed
 * @param calls the names of the program's calls
 * @param test null if the program is run in order
 */
public record Finding(
    int format,
    String id,
    String title,
    List<String> otherTitles,
    String signature,
    String function,
    Verdict verdict,
    long testsToTrigger,
    Replays replays,
    @Nullable MissingBarrier reordering,
    @Nullable SilentBug silent,
    List<String> calls,
    @Nullable SavedTest test,
    List<DiagramRow> diagram,
    KernelRecipe kernel) {

  public static final int FORMAT = 1;

  /**
   * The evidence for the verdict.
   *
   * @param hits how many of the {@code runs} from a clean guest gave this crash
   * @param controls in-order schedules that did not give it
   * @param controlsSkipped in-order schedules that were over the limit, and not tried
   */
  public record Replays(int runs, int hits, int controls, int controlsSkipped) {}

  public Finding withTitles(List<String> titles) {
    List<String> others =
        Stream.concat(otherTitles.stream(), titles.stream())
            .filter(other -> !other.equals(title))
            .distinct()
            .toList();
    return copy(others, testsToTrigger, kernel);
  }

  public Finding withKernel(KernelRecipe recipe) {
    return copy(otherTitles, testsToTrigger, recipe);
  }

  public Finding withTestsToTrigger(long tests) {
    return copy(otherTitles, tests, kernel);
  }

  private Finding copy(List<String> titles, long tests, KernelRecipe recipe) {
    return new Finding(
        format,
        id,
        title,
        titles,
        signature,
        function,
        verdict,
        tests,
        replays,
        reordering,
        silent,
        calls,
        test,
        diagram,
        recipe);
  }
}
