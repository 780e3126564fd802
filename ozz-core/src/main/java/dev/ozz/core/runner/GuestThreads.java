package dev.ozz.core.runner;

import dev.ozz.core.base.OzzException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one piece of work on a thread for each guest. No thread outlives the call. */
public final class GuestThreads {
  private static final Logger LOG = LoggerFactory.getLogger(GuestThreads.class);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(8);

  private GuestThreads() {}

  /**
   * Returns when all have ended, and throws what the first to fail threw.
   *
   * @param work gets random numbers of its own
   * @param tick is called a few times a second, and says whether to go on
   */
  public static void run(
      int size, long randomSeed, Consumer<RandomGenerator> work, BooleanSupplier tick) {
    ExecutorService threads = Executors.newFixedThreadPool(size);
    CompletionService<Boolean> workers = new ExecutorCompletionService<>(threads);
    try {
      int running =
          new SplittableRandom(randomSeed)
              .splits(size)
              .map(random -> workers.submit(() -> work.accept(random), true))
              .toList()
              .size();
      do {
        Future<Boolean> ended = workers.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
        if (ended != null) {
          rethrowFailureOf(ended);
          running--;
        }
      } while (tick.getAsBoolean() && running > 0);
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    } finally {
      stop(threads);
    }
  }

  private static void rethrowFailureOf(Future<Boolean> worker) throws InterruptedException {
    try {
      worker.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }

  private static void stop(ExecutorService threads) {
    boolean interrupted = Thread.interrupted();
    threads.shutdownNow();
    try {
      if (!threads.awaitTermination(SHUTDOWN_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("a guest is slow to stop");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
