package dev.ozz.cli.common;

import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Progress on standard error: one live line on a terminal, a plain line now and then elsewhere. */
final class ConsoleProgress implements Progress {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int BAR_WIDTH = 24;
  private static final Duration LIVE_INTERVAL = Duration.ofMillis(100);
  private static final Duration PLAIN_INTERVAL = Duration.ofSeconds(10);

  private final PrintWriter err;
  private final int columns;
  private final LongSupplier nanoTime;
  private long nextDraw;
  private String shown = "";
  private String task = "";
  private long taskStart;
  private long counted;

  ConsoleProgress(PrintWriter err, int columns, LongSupplier nanoTime) {
    this.err = err;
    this.columns = columns;
    this.nanoTime = nanoTime;
    nextDraw = nanoTime.getAsLong();
  }

  @Override
  public synchronized void note(String message) {
    clear();
    err.println(Text.clean(message));
    err.flush();
  }

  @Override
  public synchronized void status(String text) {
    // On a terminal the last status before a long wait must show, so none is held back.
    if (columns > 0 || due()) {
      draw(Text.line(text));
    }
  }

  @Override
  public synchronized void step(String name, long done, long total) {
    long now = nanoTime.getAsLong();
    boolean startsOver = done == 1 && counted > 0;
    counted = done;
    if (startsOver || !name.equals(task)) {
      task = name;
      taskStart = now;
      nextDraw = now;
    }
    if (due()) {
      long whole = Math.max(1, Math.max(done, total));
      int filled = (int) (BAR_WIDTH * Math.max(0, done) / whole);
      String bar = " [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "]";
      String elapsed = Units.duration(Duration.ofNanos(now - taskStart));
      draw(Text.line(name) + (columns > 0 ? bar : ":") + " " + done + "/" + whole + ", " + elapsed);
    }
  }

  /** Takes the live line away, so that other output starts on a clean one. */
  synchronized void clear() {
    if (columns > 0 && !shown.isEmpty()) {
      err.print(ERASE_LINE);
      err.flush();
      shown = "";
    }
  }

  private boolean due() {
    long now = nanoTime.getAsLong();
    if (now - nextDraw < 0) {
      return false;
    }
    nextDraw = now + (columns > 0 ? LIVE_INTERVAL : PLAIN_INTERVAL).toNanos();
    return true;
  }

  private void draw(String line) {
    if (line.equals(shown)) {
      return;
    }
    shown = line;
    if (columns > 0) {
      err.print(ERASE_LINE + line.substring(0, Math.min(line.length(), columns - 1)));
    } else {
      err.println(line);
    }
    err.flush();
  }
}
