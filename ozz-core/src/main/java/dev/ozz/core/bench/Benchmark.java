package dev.ozz.core.bench;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.cases.CaseList;
import dev.ozz.core.programs.CallProbing;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.QemuGuests;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Measures ozz's speed against a kernel without OEMU. */
public final class Benchmark {
  private static final int LEAST_PROGRAMS = 200;

  private final TargetOpener opener;
  private final Target target;
  private final TriageQueue triage;
  private final boolean quick;
  private final long seed;
  private final Progress progress;
  private final BenchReport report = new BenchReport();

  /** Whatever fails on the way goes to {@code triage}. */
  public Benchmark(
      TargetOpener opener, Target target, TriageQueue triage, boolean quick, long seed) {
    this.opener = opener;
    this.target = target;
    this.triage = triage;
    this.quick = quick;
    this.seed = seed;
    this.progress = opener.progress();
  }

  /**
   * Takes every figure.
   *
   * @param probing fits the calls to the kernel; null if they are made for it
   * @param time that of the campaign
   * @param given the programs whose tests are timed; if empty, those of a new campaign
   */
  public BenchReport run(
      CallSelection calls, @Nullable CallProbing probing, Duration time, List<Program> given) {
    Kernel baseline =
        new KernelBuilder(opener.cache(), progress).buildBaseline(target.kernel().spec());
    int samples = quick ? 5 : 15;
    List<Program> generated = campaign(calls, probing, time).corpus();
    compare(baseline, sample(given.isEmpty() ? generated : given), samples);
    progress.status("Timing boots, restores and single tests");
    report.add(GuestCosts.measure(target.guests(), samples));
    progress.status("Timing hints");
    report.add("hint_growth", HintCosts.growth(samples));
    return report;
  }

  /** Runs only the campaign, on a kernel that has all these bugs, and notes when it finds each. */
  public BenchReport run(
      CallSelection calls, @Nullable CallProbing probing, Duration time, CaseList cases) {
    report.add(cases.findable(), campaign(calls, probing, time));
    return report;
  }

  private TrialCampaign campaign(
      CallSelection calls, @Nullable CallProbing probing, Duration time) {
    report.setUp(target.guests());
    progress.status("Running a campaign of " + time.toSeconds() + " s");
    try (Cache.Workspace scratch = opener.cache().scratch()) {
      Workdir workdir = Workdir.at(scratch.dir());
      CallSelection usable =
          probing == null ? calls : probing.narrow(calls, target.guests(), workdir);
      TrialCampaign trial = TrialCampaign.run(target, usable, time, seed, workdir, triage);
      report.add(trial);
      return trial;
    }
  }

  private List<Program> sample(List<Program> corpus) {
    if (corpus.size() < LEAST_PROGRAMS) {
      progress.note("warning: %d programs are too few for a fair figure".formatted(corpus.size()));
    }
    List<Program> shuffled = new ArrayList<>(corpus);
    Collections.shuffle(shuffled, new Random(seed));
    return shuffled.subList(0, Math.min(corpus.size(), (quick ? 1 : 3) * LEAST_PROGRAMS));
  }

  private void compare(Kernel baseline, List<Program> corpus, int samples) {
    try (Guest plain = onStockQemu(baseline);
        Guest first = target.guests().start();
        Guest second = target.guests().start();
        Guest stock = onStockQemu(target.kernel())) {
      progress.status("Timing operations");
      report.add("", Overheads.measure(plain, first, samples));
      report.add("_same_qemu", Overheads.measure(plain, stock, samples));
      progress.status("Timing the tests of %d programs".formatted(corpus.size()));
      JobRunner runner = runnerOn(first);
      report.add(
          corpus.size(),
          Throughput.measure(corpus, runnerOn(plain), runner, runnerOn(second), triage, samples));
      triage.judgeAll(runner);
    } finally {
      triage.noteUnjudged();
    }
  }

  private JobRunner runnerOn(Guest guest) {
    return new JobRunner(guest, target.sites(), () -> false);
  }

  private Guest onStockQemu(Kernel kernel) {
    GuestOptions.Accel accel =
        GuestOptions.Accel.valueOf(target.guests().accel().toUpperCase(Locale.ROOT));
    GuestOptions stock = new GuestOptions(GuestOptions.Scheduler.GUEST, accel, 1, 0);
    return QemuGuests.open(kernel, List.of(), stock, opener.cache(), Progress.SILENT).start();
  }
}
