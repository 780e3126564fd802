package dev.ozz.core.vm;

import dev.ozz.core.base.Text;
import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One QEMU, with its serial port: the console, and the doorbell in both directions. */
final class QemuProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QemuProcess.class);
  private static final int CONSOLE_BYTES = 512 << 10;
  private static final int ERROR_BYTES = 8 << 10;
  private static final int LINES_SHOWN = 15;

  /** The kernel kills a child when the thread that started it ends, so this one never does. */
  private static final ExecutorService PARENT =
      Executors.newSingleThreadExecutor(task -> daemon("qemu-parent", task));

  private final List<String> command;
  private final Process process;
  private final Transcript console = new Transcript(CONSOLE_BYTES);
  private final Transcript errors = new Transcript(ERROR_BYTES);
  private final Semaphore news = new Semaphore(0);
  private final Thread consoleReader;
  private final Thread errorReader;
  private volatile long doorbells;

  private QemuProcess(List<String> command, Process process) {
    this.command = command;
    this.process = process;
    consoleReader = daemon("qemu-console", () -> drain(process.getInputStream(), this::hear));
    errorReader =
        daemon("qemu-errors", () -> drain(process.getErrorStream(), b -> errors.append((byte) b)));
  }

  static QemuProcess start(List<String> command) throws QemuFault, InterruptedException {
    // It dies with ozz, even after kill -9, and Ctrl-C reaches ozz alone.
    List<String> wrapped =
        new ArrayList<>(List.of(Tools.require("setpriv").toString(), "--pdeathsig", "KILL"));
    wrapped.add(Tools.require("setsid").toString());
    wrapped.addAll(command);
    LOG.debug("starting {}", String.join(" ", command));
    try {
      QemuProcess qemu =
          new QemuProcess(command, PARENT.submit(new ProcessBuilder(wrapped)::start).get());
      qemu.consoleReader.start();
      qemu.errorReader.start();
      return qemu;
    } catch (ExecutionException e) {
      throw new QemuFault("QEMU could not be started: " + e.getCause());
    }
  }

  private static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  private void drain(InputStream stream, IntConsumer sink) {
    byte[] buffer = new byte[4096];
    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        for (int i = 0; i < count; i++) {
          sink.accept(buffer[i]);
        }
      }
    } catch (IOException e) {
      LOG.debug("QEMU's output ended", e);
    }
    news.release();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the console's reader writes it.
  private void hear(int value) {
    if (value == Protocol.DOORBELL) {
      doorbells++;
      news.release();
    } else {
      console.append((byte) value);
    }
  }

  /** How often the guest has rung. All that it printed before a ring is in the console. */
  long doorbells() {
    return doorbells;
  }

  /** Returns early when the guest rings or QEMU ends. */
  void await(Duration limit) throws InterruptedException {
    if (news.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS)) {
      news.drainPermits();
    }
  }

  void ring() {
    try {
      process.getOutputStream().write(Protocol.DOORBELL);
      process.getOutputStream().flush();
    } catch (IOException e) {
      LOG.debug("QEMU has ended, which the caller is about to see", e);
    }
  }

  Transcript console() {
    return console;
  }

  /** Whether it has ended; if so, all its output has been read. */
  boolean ended() throws InterruptedException {
    if (consoleReader.isAlive() && process.isAlive()) {
      return false;
    }
    process.waitFor();
    consoleReader.join();
    errorReader.join();
    return true;
  }

  /** After {@link #ended}: whether the guest reset the machine, rather than QEMU failing. */
  boolean guestReset() {
    return process.exitValue() == 0 && !errors.text().contains("terminating on signal");
  }

  /** The file behind the guest's memory, once QEMU has made it. */
  Optional<Path> memoryFile() throws IOException {
    Path folder = Path.of("/proc", Long.toString(process.pid()), "fd");
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(folder)) {
      for (Path descriptor : descriptors) {
        try {
          if (Files.readSymbolicLink(descriptor).toString().contains("memory-backend-memfd")) {
            return Optional.of(descriptor);
          }
        } catch (NoSuchFileException e) {
          LOG.trace("QEMU has closed {}", descriptor, e);
        }
      }
    }
    return Optional.empty();
  }

  long pid() {
    return process.pid();
  }

  /** A fault that shows the command, and the last words of QEMU and of the guest. */
  QemuFault fault(String what) {
    return new QemuFault(
        what
            + "\n  command: "
            + String.join(" ", command)
            + tail("QEMU said", errors.text())
            + tail("the guest said", console.text()));
  }

  private static String tail(String who, String text) {
    List<String> lines = Text.clean(text).lines().toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size());
    return last.isEmpty() ? "" : "\n  " + who + ":\n    " + String.join("\n    ", last);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
