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
import java.util.function.Consumer;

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
    List<CpuTimes> marks = new ArrayList<>();
    // Guests that have ended have no CPU time to ask for.
    List<Duration> moments = List.of(time.dividedBy(2), time.minusSeconds(1));
    List<CampaignStats> course = new ArrayList<>();
    List<Judged> verdicts = new ArrayList<>();
    Consumer<CampaignStats> noteProgress =
        stats -> {
          if (course.size() < STEPS
              && stats.elapsed().compareTo(time.multipliedBy(course.size() + 1L).dividedBy(STEPS))
                  >= 0) {
            course.add(stats);
          }
          triage.results().stream()
              .skip(verdicts.size())
              .forEach(result -> verdicts.add(new Judged(stats.elapsed(), result.finding())));
        };
    campaign.run(
        noteProgress.andThen(
            stats -> {
              if (marks.size() < moments.size()
                  && stats.elapsed().compareTo(moments.get(marks.size())) >= 0) {
                marks.add(CpuTimes.now());
              }
            }));
    noteProgress.accept(campaign.stats());
    CpuTimes first = marks.get(0);
    CpuTimes last = marks.get(marks.size() - 1);
    double host = last.host().minus(first.host()).toNanos();
    double guests = last.guests().minus(first.guests()).toNanos();
    List<Seed> corpus =
        SeedLoader.load("Corpus", workdir.corpus().files(), calls, Progress.SILENT).parsed();
    return new TrialCampaign(
        corpus.stream().map(Seed::program).toList(),
        campaign.stats(),
        course,
        verdicts,
        campaign.timeShares(),
        host / (host + guests));
  }
}
