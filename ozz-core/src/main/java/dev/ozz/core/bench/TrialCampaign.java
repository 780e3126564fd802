package dev.ozz.core.bench;

import dev.ozz.core.base.Progress;
import dev.ozz.core.fuzz.Campaign;
import dev.ozz.core.fuzz.CampaignSettings;
import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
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
 * A short campaign from an empty corpus, which gives the benchmark its programs.
 *
 * @param timeShares where the guests' time went, by kind of work
 * @param hostCpuShare the CPU time of ozz itself, over that of ozz and its guests, in the second
 *     half; in the first, the JVM is still compiling
 */
public record TrialCampaign(
    List<Program> corpus,
    CampaignStats stats,
    Map<String, Double> timeShares,
    double hostCpuShare) {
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
            Set.of(CampaignSettings.Flag.GUIDED));
    Campaign campaign = new Campaign(target, settings, workdir, triage, Progress.SILENT);
    List<CpuTimes> marks = new ArrayList<>();
    // Guests that have ended have no CPU time to ask for.
    List<Duration> moments = List.of(time.dividedBy(2), time.minusSeconds(1));
    campaign.run(
        stats -> {
          if (marks.size() < moments.size()
              && stats.elapsed().compareTo(moments.get(marks.size())) >= 0) {
            marks.add(CpuTimes.now());
          }
        });
    CpuTimes first = marks.get(0);
    CpuTimes last = marks.get(marks.size() - 1);
    double host = last.host().minus(first.host()).toNanos();
    double guests = last.guests().minus(first.guests()).toNanos();
    List<Seed> corpus =
        SeedLoader.load("Corpus", workdir.corpus().files(), calls, Progress.SILENT).parsed();
    return new TrialCampaign(
        corpus.stream().map(Seed::program).toList(),
        campaign.stats(),
        campaign.timeShares(),
        host / (host + guests));
  }
}
