package dev.ozz.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.ozz.core.base.Progress;
import org.slf4j.LoggerFactory;

/** Sends log lines to standard error by way of the progress display, so that they never mix. */
final class Logging extends AppenderBase<ILoggingEvent> {
  private final Progress progress;
  private final boolean verbose;

  private Logging(Progress progress, boolean verbose) {
    this.progress = progress;
    this.verbose = verbose;
  }

  static void sendTo(Progress progress, boolean verbose) {
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.setLevel(Level.WARN);
    root.getLoggerContext().getLogger("dev.ozz").setLevel(verbose ? Level.DEBUG : Level.WARN);
    Logging appender = new Logging(progress, verbose);
    appender.setContext(root.getLoggerContext());
    appender.start();
    root.addAppender(appender);
  }

  @Override
  protected void append(ILoggingEvent event) {
    IThrowableProxy thrown = event.getThrowableProxy();
    progress.note(
        (event.getLevel().isGreaterOrEqual(Level.WARN) ? "warning: " : "debug: ")
            + event.getFormattedMessage()
            + (verbose && thrown != null ? "\n" + ThrowableProxyUtil.asString(thrown) : ""));
  }
}
