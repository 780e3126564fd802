package dev.ozz.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ozz.core.hint.ReorderKind;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A judged failure. This record is {@code finding.json}: fields may be added, never changed.
 *
 * @param signature what a replay's crash must match
 * @param function where it crashed; empty if the report names no function
 * @param testsToTrigger reorder tests run, in all guests, up to the first crash of the last run
 *     that found it
 * @param silent null if the kernel crashed
 * @param calls the names of the program's calls
 * @param threads may be null, so read {@link #threadNames}
 * @param test null if the program is run in order
 * @param blame null if the kernel has no changes, or nobody checked
 * @param architectures may be null, so read {@link #ableArchitectures}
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
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ThreadName> threads,
    @Nullable SavedTest test,
    List<DiagramRow> diagram,
    KernelRecipe kernel,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Blame blame,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Architecture> architectures) {

  public static final int FORMAT = 1;

  /**
   * The evidence for the verdict.
   *
   * @param hits how many of the {@code runs} from a clean guest gave this crash
   * @param controls in-order schedules that did not give it
   * @param controlsSkipped in-order schedules that were over the limit, and not tried
   */
  public record Replays(int runs, int hits, int controls, int controlsSkipped) {}

  /** The two threads of the test, or none. */
  public List<ThreadName> threadNames() {
    if (threads != null) {
      return threads;
    }
    return test == null ? List.of() : test.threadNames(calls);
  }

  /** Those that can show it. Any can if it needs no reordering. */
  public List<Architecture> ableArchitectures() {
    if (architectures != null) {
      return architectures;
    }
    return reordering == null ? List.of(Architecture.values()) : Architecture.WEAKLY_ORDERED;
  }

  /** A sentence on where the reordering can happen. */
  public Optional<String> hardware() {
    if (reordering == null) {
      return Optional.empty();
    }
    List<Architecture> able = ableArchitectures();
    String others =
        able.stream()
            .filter(one -> one != Architecture.X86)
            .map(Architecture::toString)
            .collect(Collectors.joining(", "));
    if (able.contains(Architecture.X86)) {
      return Optional.of("Even x86 can make this reordering, as can %s.".formatted(others));
    }
    boolean known = architectures != null || reordering.kind() != ReorderKind.STORE_LOAD;
    return Optional.of(
        "%s can make this reordering%s."
            .formatted(others.replaceFirst(", (\\w+)$", " and $1"), known ? "; x86 cannot" : ""));
  }

  /** Its title, and then the others. */
  public List<String> titles() {
    return Stream.concat(Stream.of(title), otherTitles.stream()).toList();
  }

  public Finding withTitles(List<String> titles) {
    List<String> others =
        Stream.concat(otherTitles.stream(), titles.stream())
            .filter(other -> !other.equals(title))
            .distinct()
            .toList();
    return copy(id, others, testsToTrigger, kernel, blame);
  }

  /** The same finding with each config fragment and patch named anew. */
  public Finding withFiles(UnaryOperator<String> rename) {
    return copy(
        id,
        otherTitles,
        testsToTrigger,
        kernel.withFiles(rename),
        blame == null ? null : blame.withPatches(rename));
  }

  public Finding withKernel(KernelRecipe recipe) {
    return copy(id, otherTitles, testsToTrigger, recipe, blame);
  }

  public Finding withTestsToTrigger(long tests) {
    return copy(id, otherTitles, tests, kernel, blame);
  }

  public Finding withId(String other) {
    return copy(other, otherTitles, testsToTrigger, kernel, blame);
  }

  public Finding withBlame(@Nullable Blame checked) {
    return copy(id, otherTitles, testsToTrigger, kernel, checked);
  }

  /** Whether it was checked, and needs something that was taken out of the kernel on purpose. */
  public boolean weakened() {
    return blame != null && blame.weakened();
  }

  /** A crash, or how a bug that does not crash shows. */
  public String symptom() {
    return silent == null ? "crash" : silent.symptom().toString();
  }

  /** What was lost or wrong, on lines of their own. Empty for a crash. */
  public Optional<String> whatWentWrong() {
    return Optional.ofNullable(silent).map(bug -> bug.describe(calls.get(bug.call())));
  }

  public Harm harm() {
    return Harm.of(silent);
  }

  /**
   * Whether a maintainer would want to hear of it. A result that is only unusual counts if a change
   * to the kernel may have brought it.
   */
  public boolean matters() {
    return harm() != Harm.DOUBTFUL
        || (blame != null && blame.status() != Blame.Status.PRE_EXISTING);
  }

  /** What makes two findings on one kernel the same. A missing barrier may crash in many ways. */
  public String cause() {
    return reordering == null
        ? signature
        : MissingBarrier.cause(reordering.kind(), reordering.barrier());
  }

  private Finding copy(
      String name, List<String> titles, long tests, KernelRecipe recipe, @Nullable Blame checked) {
    return new Finding(
        format,
        name,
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
        threads,
        test,
        diagram,
        recipe,
        checked,
        architectures);
  }
}
