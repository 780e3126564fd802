package dev.ozz.core.bench;

import dev.ozz.core.runner.GuestThreads;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Reorder tests against an ordinary fuzzer's runs, on one corpus. Rates are a second, for one
 * guest.
 *
 * @param reorderTests with the profiles and hints that they need
 * @param ratio of {@code reorderTests} to {@code baselinePrograms}
 * @param ratioWithoutReuse the same, if each test ran the calls before its pair again
 * @param twoGuests how many times the tests of one guest two get through
 * @param testsPerPass how many distinct tests the corpus gave
 */
public record Throughput(
    GuestCosts.Spread reorderTests,
    GuestCosts.Spread baselinePrograms,
    GuestCosts.Spread ratio,
    GuestCosts.Spread ratioWithoutReuse,
    GuestCosts.Spread effectiveShare,
    GuestCosts.Spread twoGuests,
    long testsPerPass) {
  /** A few programs of a corpus may make one pass take minutes. */
  private static final Duration MOST_TIME = Duration.ofMinutes(12);

  private record Sample(double baseline, CorpusPass one, CorpusPass withoutReuse, double ofTwo) {}

  /**
   * The variants take turns, so that a change in the host's load falls on all. It takes fewer
   * samples if they are slow.
   */
  public static Throughput measure(
      List<Program> corpus,
      JobRunner baseline,
      JobRunner first,
      JobRunner second,
      TriageQueue triage,
      int samples) {
    Supplier<Sample> sample =
        () ->
            new Sample(
                inOrder(corpus, baseline),
                CorpusPass.over(corpus, first, triage),
                CorpusPass.over(corpus, first, triage, Job.Option.OWN_SET_UP),
                together(corpus, List.of(first, second), triage));
    long end = System.nanoTime() + MOST_TIME.toNanos();
    // The first runs pay for translating the kernel's code.
    inOrder(corpus, baseline);
    together(corpus, List.of(first, second), triage);
    List<Sample> taken = new ArrayList<>();
    do {
      taken.add(sample.get());
    } while (taken.size() < samples && System.nanoTime() < end);
    return new Throughput(
        GuestCosts.Spread.of(taken, it -> it.one().rate()),
        GuestCosts.Spread.of(taken, Sample::baseline),
        GuestCosts.Spread.of(taken, it -> it.one().rate() / it.baseline()),
        GuestCosts.Spread.of(taken, it -> it.withoutReuse().rate() / it.baseline()),
        GuestCosts.Spread.of(
            taken, it -> (double) it.one().effective() / Math.max(1, it.one().tests())),
        GuestCosts.Spread.of(taken, it -> it.ofTwo() / it.one().rate()),
        taken.get(0).one().tests());
  }

  private static double inOrder(List<Program> corpus, JobRunner runner) {
    double millis =
        GuestCosts.millis(
            () ->
                runner.runAll(
                    corpus.stream()
                        .map(
                            program ->
                                Job.sequential(
                                    Lowering.lower(program),
                                    Job.Option.COVERAGE,
                                    Job.Option.HURRIED))
                        .toList()));
    return corpus.size() / millis * 1000;
  }

  private static double together(
      List<Program> corpus, List<JobRunner> runners, TriageQueue triage) {
    Queue<JobRunner> free = new ConcurrentLinkedQueue<>(runners);
    AtomicLong tests = new AtomicLong();
    double millis =
        GuestCosts.millis(
            () ->
                GuestThreads.run(
                    runners.size(),
                    0,
                    random ->
                        tests.addAndGet(CorpusPass.over(corpus, free.remove(), triage).tests()),
                    () -> true));
    return tests.get() / millis * 1000;
  }
}
