package dev.ozz.core.testbed;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.FailureList;
import dev.ozz.core.search.Focus;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.selfcheck.SelfCheck;
import dev.ozz.core.vm.Accelerator;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.QemuGuests;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Compares an accelerator with TCG on this host, before ozz relies on it unasked. */
final class AcceleratorTrial {
  private static final String KIND = "accelerator";
  private static final String MODULE = "ozz_trial";
  private static final String RESULT = "result.json";
  private static final Duration TIMED = Duration.ofSeconds(1);

  private final Kernel kernel;
  private final Function<Kernel, QemuGuests> underTcg;
  private final Accelerator candidate;

  /**
   * How a trial went.
   *
   * @param fault what the candidate got wrong, or nothing
   * @param rate its reorder tests in a second
   */
  record Result(String fault, long rate, long rateOfTcg) {
    /** Why not to use the candidate. */
    Optional<String> objection() {
      if (!fault.isEmpty()) {
        return Optional.of(fault);
      }
      return rate > rateOfTcg
          ? Optional.empty()
          : Optional.of("it ran %d tests a second, and TCG ran %d".formatted(rate, rateOfTcg));
    }
  }

  /** {@code underTcg} gives guests of a kernel, with no barrier dropped. */
  AcceleratorTrial(Kernel kernel, Function<Kernel, QemuGuests> underTcg, Accelerator candidate) {
    this.kernel = kernel;
    this.underTcg = underTcg;
    this.candidate = candidate;
  }

  /** Runs the trial, unless the cache has its result for this host. */
  Result result(Cache cache, Progress progress) {
    byte[] source = moduleSource();
    String key = Hash.of(underTcg.apply(kernel).hostIdentity(), candidate.name(), Hash.of(source));
    Path entry =
        cache.entry(
            KIND,
            key,
            folder -> {
              // A fault of the kernel's must not be held against the accelerator.
              SelfCheck.require(kernel, () -> underTcg.apply(kernel), cache, progress);
              progress.note("Trying " + candidate + " on this machine. This is done once.");
              Path module = folder.resolve("module");
              AtomicFiles.write(module.resolve("Kbuild"), "obj-m := " + MODULE + ".o\n");
              AtomicFiles.write(module.resolve(MODULE + ".c"), source);
              new ObjectMapper()
                  .writeValue(
                      folder.resolve(RESULT).toFile(), run(kernel.withModules(List.of(module))));
            });
    try {
      return new ObjectMapper().readValue(entry.resolve(RESULT).toFile(), Result.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Result run(Kernel planted) {
    QemuGuests tcg = underTcg.apply(planted);
    long rateOfTcg;
    try (JobRunner runner = new JobRunner(tcg.start(), planted.sites(), () -> false)) {
      rateOfTcg = rate(runner);
    }
    Guests guests = tcg.under(candidate);
    try (JobRunner runner = new JobRunner(guests.start(), planted.sites(), () -> false)) {
      SelfCheck.run(planted, guests);
      List<Failure> ofBug = search(runner, pair(false, true));
      if (ofBug.isEmpty() || !ofBug.stream().allMatch(Failure::reorders)) {
        return new Result("a planted bug was not found", 0, rateOfTcg);
      }
      if (!search(runner, pair(true, true)).isEmpty()) {
        return new Result("correct code failed", 0, rateOfTcg);
      }
      return new Result("", rate(runner), rateOfTcg);
    } catch (OzzException e) {
      if (e.kind() != OzzException.Kind.ENVIRONMENT) {
        throw e;
      }
      return new Result(
          String.valueOf(e.getMessage()).lines().findFirst().orElse("it failed"), 0, rateOfTcg);
    }
  }

  /** Uses the whole search, so that correct code, which has no hints, is still interleaved. */
  private static List<Failure> search(JobRunner runner, CallPair pair) {
    FailureList listener = new FailureList();
    new ProgramSearch(
            pair.program(),
            new PairSearch(runner, false, listener),
            other -> other.first() == pair.first(),
            Focus.EVERYWHERE,
            stage -> true)
        .run();
    return listener.failures();
  }

  /** Times tests that do not crash, each from the snapshot, once the guest is warm. */
  private static long rate(JobRunner runner) {
    CallPair pair = pair(false, false);
    List<Job> jobs =
        Hints.rank(pair.profile(runner, (plan, crash) -> {})).stream()
            .map(hint -> pair.job(hint.plan()))
            .toList();
    long tests = 0;
    for (int round = 0; round < 2 && !jobs.isEmpty(); round++) {
      tests = 0;
      for (long end = System.nanoTime() + TIMED.toNanos(); System.nanoTime() < end; ) {
        runner.clean();
        tests += runner.runAll(jobs).size();
      }
    }
    return tests / TIMED.toSeconds();
  }

  private static CallPair pair(boolean ordered, boolean strict) {
    List<ExecutableCall> calls =
        List.of(
            Calls.routine("a.reset", 0, 0, 0),
            Calls.routine("a.send", ordered ? 1 : 0, 0, 0),
            Calls.routine("a.take", strict ? 1 : 0, 0, 0));
    TestProgram program =
        new TestProgram.Compiled("", List.of("reset", "send", "receive"), new Executable(calls, 0));
    return CallPair.of(program, 1, 2, Map.of());
  }

  private static byte[] moduleSource() {
    try (InputStream in = AcceleratorTrial.class.getResourceAsStream(MODULE + ".c")) {
      return requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
