package dev.ozz.core.qemu;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds QEMU beside a kernel, whose own build leaves cores idle at its start and its end. */
public final class BackgroundBuild {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundBuild.class);

  private BackgroundBuild() {}

  /** Passes on the status only once it is shown, since there is one status line. */
  private static final class HeldBackStatus implements Progress {
    private final Progress progress;
    private volatile boolean shown;

    HeldBackStatus(Progress progress) {
      this.progress = progress;
    }

    @Override
    public void note(String message) {
      progress.note(message);
    }

    @Override
    public void status(String text) {
      (shown ? progress : SILENT).status(text);
    }

    @Override
    public void step(String task, long done, long total) {
      (shown ? progress : SILENT).step(task, done, total);
    }
  }

  /**
   * Returns what {@code work} does, once QEMU is in the cache too. If {@code work} fails, QEMU's
   * build is stopped. If that build fails, it is left to whoever needs QEMU to try again and say
   * why.
   */
  public static <T> T during(Cache cache, Progress progress, Supplier<T> work) {
    HeldBackStatus status = new HeldBackStatus(progress);
    Thread builder = new Thread(() -> build(cache, status), "qemu-build");
    builder.start();
    try {
      T result = work.get();
      status.shown = true;
      builder.join();
      return result;
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    } finally {
      builder.interrupt();
      awaitEnd(builder);
    }
  }

  private static void build(Cache cache, Progress progress) {
    try {
      new QemuBuilder(cache, progress).build();
    } catch (OzzException | UncheckedIOException e) {
      LOG.debug("QEMU was not built beside the kernel", e);
    }
  }

  /** No compiler may outlive ozz, even after Ctrl-C. */
  private static void awaitEnd(Thread builder) {
    boolean interrupted = Thread.interrupted();
    try {
      builder.join();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
