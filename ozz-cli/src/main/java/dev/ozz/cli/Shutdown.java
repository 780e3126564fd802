package dev.ozz.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** On a signal, lets the command sum up; on any exit, leaves no child process behind. */
final class Shutdown {
  private static final int GRACE_SECONDS = 10;

  private final Thread command = Thread.currentThread();
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean signalled;

  private Shutdown() {}

  /** Call this on the thread that runs the command. */
  static Shutdown install() {
    Shutdown shutdown = new Shutdown();
    Runtime.getRuntime().addShutdownHook(new Thread(shutdown::stop, "shutdown"));
    return shutdown;
  }

  /**
   * Marks the command as done. After a signal the JVM is already exiting, with 128 + its number.
   */
  boolean finishedUnsignalled() {
    finished.countDown();
    return !signalled;
  }

  private void stop() {
    signalled = true;
    command.interrupt();
    try {
      finished.await(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
  }
}
