package dev.ozz.core.bench;

import dev.ozz.core.base.Text;
import dev.ozz.core.cases.BugCase;
import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.vm.Guests;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of {@code ozz bench}, under their JSON keys. */
public final class BenchReport {
  private final Map<String, Object> values = new LinkedHashMap<>();

  /** Those of a group are named {@code group.name}. */
  private final Map<String, GuestCosts.Spread> spreads = new LinkedHashMap<>();

  void setUp(Guests guests) {
    values.put("scheduler", guests.scheduler());
    values.put("accel", guests.accel());
  }

  void add(String key, GuestCosts.Spread spread) {
    values.put(key, spread.median());
    spreads.put(key, spread);
  }

  void add(GuestCosts costs) {
    add("boot_ms", costs.boot());
    add("restore_ms", costs.restore());
    add("test_ms", costs.test());
    add("woken_test_ms", costs.wokenTest());
    add("blocked_test_ms", costs.blockedTest());
  }

  void add(int programs, Throughput throughput) {
    values.put("corpus_programs", programs);
    values.put("corpus_tests", throughput.testsPerPass());
    add("reorder_tests_per_s", throughput.reorderTests());
    add("baseline_programs_per_s", throughput.baselinePrograms());
    add("tests_over_baseline", throughput.ratio());
    add("tests_over_baseline_without_reuse", throughput.ratioWithoutReuse());
    add("effective_share", throughput.effectiveShare());
    add("two_guests_over_one", throughput.twoGuests());
  }

  void add(String suffix, Overheads overheads) {
    addGroup("idle_overhead" + suffix, overheads.idle());
    addGroup("armed_overhead" + suffix, overheads.armed());
  }

  void add(TrialCampaign trial) {
    CampaignStats stats = trial.stats();
    values.put("campaign_programs", stats.programs());
    values.put("campaign_reorder_tests", stats.reorderTests());
    values.put("campaign_effective_tests", stats.effectiveTests());
    values.put("campaign_distinct_reorderings", stats.distinctReorderings());
    values.put("campaign_edges", stats.edges());
    Map<String, Integer> course = new LinkedHashMap<>();
    trial
        .course()
        .forEach(one -> course.put(one.elapsed().toSeconds() + "s", one.distinctReorderings()));
    values.put("campaign_distinct_reorderings_after", course);
    values.put("campaign_host_cpu_share", trial.hostCpuShare());
    values.put("campaign_time", trial.timeShares());
  }

  void add(List<BugCase> cases, TrialCampaign trial) {
    Map<String, Long> found = new LinkedHashMap<>();
    for (TrialCampaign.Judged judged : trial.verdicts()) {
      MissingBarrier missing = judged.finding().reordering();
      cases.stream()
          .filter(one -> missing != null && one.isNamedBy(missing))
          .forEach(one -> found.putIfAbsent(one.name(), judged.elapsed().toSeconds()));
    }
    values.put("cases_found_after_s", found);
    values.put(
        "cases_missed",
        cases.stream().map(BugCase::name).filter(name -> !found.containsKey(name)).toList());
  }

  public Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>(values);
    json.put("spread", spreads);
    return json;
  }

  public void print(PrintWriter out) {
    values.forEach(
        (key, value) -> {
          if (value instanceof Map<?, ?> group) {
            group.forEach((name, member) -> print(out, key + "." + name, member));
          } else {
            print(out, key, value);
          }
        });
  }

  private void addGroup(String key, Map<String, GuestCosts.Spread> group) {
    Map<String, Double> medians = new LinkedHashMap<>();
    group.forEach(
        (name, spread) -> {
          medians.put(name, spread.median());
          spreads.put(key + "." + name, spread);
        });
    values.put(key, medians);
    values.put(
        key + "_geometric_mean",
        Math.exp(medians.values().stream().mapToDouble(Math::log).average().orElseThrow()));
  }

  private void print(PrintWriter out, String key, Object value) {
    Object shown = value instanceof Double real ? String.format(Locale.ROOT, "%.2f", real) : value;
    out.print(Text.line("%-42s %9s".formatted(key, shown)));
    GuestCosts.Spread spread = spreads.get(key);
    if (spread != null) {
      out.printf(Locale.ROOT, "  (%.2f to %.2f)", spread.least(), spread.most());
    }
    out.println();
  }
}
