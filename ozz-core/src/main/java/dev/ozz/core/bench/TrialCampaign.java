package dev.ozz.core.bench;

import dev.ozz.core.base.Progress;
import dev.ozz.core.fuzz.Campaign;
import dev.ozz.core.fuzz.CampaignSettings;
import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.report.Finding;
import dev.ozz.core.search.Focus;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A campaign from an empty corpus, with the defaults of {@code ozz fuzz}.
 *
 * @param course its figures after each tenth of its time
 * @param verdicts when each failure got its verdict
 * @param timeShares where the guests' time went, by kind of work
 * @param hostCpuShare the CPU time of ozz itself, over that of ozz and its guests, in the second
 *     half; in the first, the JVM is still compiling
 */
public record TrialCampaign(
    List<Program> corpus,
    CampaignStats stats,
    List<CampaignStats> course,
    List<Judged> verdicts,
    Map<String, Double> timeShares,
    double hostCpuShare) {
  private static final int STEPS = 10;

  /** {@code elapsed} counts from the campaign's start. */
  public record Judged(Duration elapsed, Finding finding) {}

  private record CpuTimes(Duration host, Duration guests) {
    static CpuTimes now() {
      ProcessHandle self = ProcessHandle.current();
      return new CpuTimes(
          of(self), self.descendants().map(CpuTimes::of).reduce(Duration.ZERO, Duration::plus));
    }

    private static Duration of(ProcessHandle process) {
      return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }
  }

  /** Follows a campaign. */
  private static final class Course {
    private final Duration time;
    private final TriageQueue triage;
    private final List<CampaignStats> steps = new ArrayList<>();
    private final List<Judged> verdicts = new ArrayList<>();
    private final List<CpuTimes> marks = new ArrayList<>();

    Course(Duration time, TriageQueue triage) {
      this.time = time;
      this.triage = triage;
    }

    void note(CampaignStats stats) {
      Duration now = stats.elapsed();
      if (steps.size() < STEPS
          && now.compareTo(time.multipliedBy(steps.size() + 1L).dividedBy(STEPS)) >= 0) {
        steps.add(stats);
      }
      triage.results().stream()
          .skip(verdicts.size())
          .forEach(result -> verdicts.add(new Judged(now, result.finding())));
      // Guests that have ended have no CPU time to ask for.
      List<Duration> moments = List.of(time.dividedBy(2), time.minusSeconds(1));
      if (marks.size() < moments.size() && now.compareTo(moments.get(marks.size())) >= 0) {
        marks.add(CpuTimes.now());
      }
    }

    double hostCpuShare() {
      CpuTimes first = marks.get(0);
      CpuTimes last = marks.get(marks.size() - 1);
      double host = last.host().minus(first.host()).toNanos();
      return host / (host + last.guests().minus(first.guests()).toNanos());
    }
  }

  /** Leaves its programs in {@code workdir}. */
  public static TrialCampaign run(
      Target target,
      CallSelection calls,
      Duration time,
      long seed,
      Workdir workdir,
      TriageQueue triage) {
    CampaignSettings settings =
        new CampaignSettings(
            calls,
            List.of(),
            Set.of(),
            Focus.EVERYWHERE,
            List.of(),
            seed,
            Optional.of(time),
            Optional.empty(),
            Set.of(CampaignSettings.Flag.GUIDED, CampaignSettings.Flag.SILENT_BUGS));
    Campaign campaign = new Campaign(target, settings, workdir, triage, Progress.SILENT);
    Course course = new Course(time, triage);
    campaign.run(course::note);
    course.note(campaign.stats());
    List<Seed> corpus =
        SeedLoader.load("Corpus", workdir.corpus().files(), calls, Progress.SILENT).parsed();
    return new TrialCampaign(
        corpus.stream().map(Seed::program).toList(),
        campaign.stats(),
        course.steps,
        course.verdicts,
        campaign.timeShares(),
        course.hostCpuShare());
  }
}
