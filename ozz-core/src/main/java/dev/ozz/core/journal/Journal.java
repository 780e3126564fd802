package dev.ozz.core.journal;

import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.workdir.Workdir;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes down how a run goes, for {@link History} to read. Guests never wait for it. */
public final class Journal {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final long RUN_INTERVAL_MILLIS = 3_000;
  private static final long LINES_INTERVAL_MILLIS = 15_000;
  private static final long LONGEST_LINES_INTERVAL_MILLIS = 120_000;
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Instant started = Instant.now();
  private final String id = STAMP.format(started) + "-" + UUID.randomUUID();
  private final Series series = new Series();
  private final JournalFiles files;
  private final RunLog.Setup setup;
  private final LineMapper mapper;
  private final SiteMarks marks;
  private long nextRun;
  private long nextLines = RUN_INTERVAL_MILLIS;
  private int savedMarks;
  private boolean warned;

  public Journal(
      Workdir workdir, RunLog.Setup setup, SiteTable sites, SourceFiles sources, SiteMarks marks) {
    this.files = new JournalFiles(workdir);
    this.setup = setup;
    this.mapper = new LineMapper(sites, sources, files);
    this.marks = marks;
  }

  public static Journal of(Target target, Workdir workdir, SiteMarks marks) {
    KernelRecipe kernel = target.recipe();
    RunLog.Setup setup =
        new RunLog.Setup(
            kernel.version(),
            kernel.preset(),
            Stream.concat(
                    kernel.module().stream().map(folder -> "--module " + folder),
                    kernel.changeFlags().stream())
                .toList(),
            kernel.scheduler(),
            target.guests().accel(),
            target.guests().limit(),
            kernel.key());
    return new Journal(workdir, setup, target.sites(), target.kernel(), marks);
  }

  /** Takes samples as often as they come, and writes now and then. */
  public void note(Sample sample) {
    series.add(sample);
    if (sample.millis() >= nextRun) {
      nextRun = sample.millis() + RUN_INTERVAL_MILLIS;
      attempt(() -> saveRun(false));
    }
    if (sample.millis() >= nextLines) {
      // Mapping every site to its line is dear, and an older run changes more slowly.
      long interval = Math.max(LINES_INTERVAL_MILLIS, sample.millis() / 4);
      nextLines = sample.millis() + Math.min(interval, LONGEST_LINES_INTERVAL_MILLIS);
      attempt(this::saveLines);
    }
  }

  /** Throws if it cannot write, so that a run whose output is incomplete does not seem whole. */
  public void finish(Sample last) {
    series.add(last);
    saveLines();
    saveRun(true);
  }

  private void saveRun(boolean finished) {
    files.write(
        JournalFiles.RUNS,
        id,
        new RunLog(JournalFiles.FORMAT, started.toEpochMilli(), finished, setup, series.samples()));
  }

  private void saveLines() {
    int size = marks.size();
    if (size > savedMarks) {
      files.write(JournalFiles.LINES, id, new LineLog(JournalFiles.FORMAT, mapper.map(marks)));
      savedMarks = size;
    }
  }

  /** A chart is not worth a campaign. */
  private void attempt(Runnable write) {
    try {
      write.run();
    } catch (UncheckedIOException e) {
      if (!warned) {
        LOG.warn("the dashboard will lack figures of this run: {}", e.getMessage());
      }
      warned = true;
    }
  }
}
