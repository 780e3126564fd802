package dev.ozz.cli.serve;

import dev.ozz.cli.common.Findings;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.html.FindingCard;
import dev.ozz.core.journal.FileLines;
import dev.ozz.core.journal.RunLog;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.journal.Timeline;
import dev.ozz.core.report.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The first page.
 *
 * @param state {@code live}, {@code finished} or {@code stopped}; empty without a run
 * @param setup the latest run's
 */
record Overview(
    String state,
    RunLog.@Nullable Setup setup,
    List<Tile> tiles,
    List<Charts.Chart> charts,
    List<FindingCard> cards,
    List<FileRow> files,
    List<RunRow> runs) {
  private static final int MAX_FILES = 8;
  private static final int MAX_RUNS = 20;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  record Tile(String label, String value, String note, boolean alarm) {}

  record RunRow(
      String started,
      String length,
      String state,
      String kernel,
      RunLog.Setup setup,
      String tests,
      String edges) {}

  static Overview of(
      List<RunLog> logs,
      Findings findings,
      List<FindingCard> cards,
      Collection<FileLines> lines,
      Instant now) {
    Timeline timeline = new Timeline(logs);
    List<RunLog> latest =
        logs.stream().sorted(Comparator.comparingLong(RunLog::started).reversed()).toList();
    KernelNames kernels = new KernelNames(logs);
    boolean live = logs.stream().anyMatch(log -> log.isLive(now));
    return new Overview(
        latest.isEmpty() ? "" : live ? "live" : state(latest.get(0), now),
        latest.isEmpty() ? null : latest.get(0).setup(),
        tiles(timeline, logs.size(), findings, FileRow.of(lines)),
        timeline.millis() > 0 ? Charts.of(timeline, kernels) : List.of(),
        cards,
        FileRow.of(lines).stream()
            .sorted(
                Comparator.comparingInt(FileRow::reordered)
                    .thenComparingInt(FileRow::covered)
                    .reversed())
            .limit(MAX_FILES)
            .toList(),
        latest.stream().limit(MAX_RUNS).map(log -> row(log, kernels.of(log), now)).toList());
  }

  private static List<Tile> tiles(
      Timeline runs, int count, Findings findings, List<FileRow> files) {
    double end = (double) runs.millis();
    long barriers = findings.count(Verdict.REORDERING);
    return List.of(
        new Tile(
            "Missing barriers",
            number(barriers),
            counted(findings.readable().size() - barriers, "other finding"),
            barriers > 0),
        tile(
            "Reorder tests",
            runs.sum(end, Sample::reorderTests),
            number(Math.round(runs.sum(end, Sample::effectiveTests))) + " took effect"),
        tile(
            "Programs",
            runs.sum(end, Sample::programs),
            number(Math.round(runs.best(end, run -> true, Sample::corpus).orElse(0)))
                + " in the corpus"),
        tile("Edges", runs.best(end, run -> true, Sample::edges).orElse(0), "in the latest run"),
        tile(
            "Reordered lines",
            files.stream().mapToDouble(FileRow::reordered).sum(),
            "of " + number(files.stream().mapToLong(FileRow::covered).sum()) + " covered"),
        new Tile(
            "Time",
            Units.duration(Duration.ofMillis(runs.millis())),
            counted(count, "run"),
            false));
  }

  private static Tile tile(String label, double value, String note) {
    return new Tile(label, number(Math.round(value)), note, false);
  }

  private static RunRow row(RunLog log, String kernel, Instant now) {
    return new RunRow(
        TIME.format(Instant.ofEpochMilli(log.started())),
        Units.duration(Duration.ofMillis(log.last().millis())),
        state(log, now),
        kernel,
        log.setup(),
        number(log.last().reorderTests()),
        number(log.last().edges()));
  }

  private static String state(RunLog log, Instant now) {
    return log.finished() ? "finished" : log.isLive(now) ? "live" : "stopped";
  }

  private static String counted(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
