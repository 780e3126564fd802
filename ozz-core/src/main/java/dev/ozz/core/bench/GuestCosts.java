package dev.ozz.core.bench;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.text.ProgramParser;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * What the steps of a guest's life cost, in milliseconds of wall time as the host sees them.
 *
 * @param restore until the guest is ready again, after one program; a boot without snapshots
 * @param test a write to a pipe, then a read of it on the other thread
 * @param wokenTest the read goes first, and sleeps until the write
 * @param blockedTest the read goes first, and the other call never wakes it
 */
public record GuestCosts(
    Spread boot, Spread restore, Spread test, Spread wokenTest, Spread blockedTest) {

  private static final String PIPE = "pipe(&AUTO={<r0=>0x0, <r1=>0x0})\n";
  private static final String READ = "read(r0, &AUTO=\"\"/8, 0x8)\n";
  private static final String WRITE = "write(r1, &AUTO=\"6f7a7a\", 0x3)\n";
  private static final String EMPTY_WRITE = "write(r1, &AUTO=\"\", 0x0)\n";
  private static final int TESTS_PER_SAMPLE = 200;

  /** The middle and the ends of some samples. */
  public record Spread(double median, double least, double most) {
    static Spread of(int samples, DoubleSupplier sample) {
      return of(DoubleStream.generate(sample).limit(samples));
    }

    static Spread of(DoubleStream samples) {
      double[] sorted = samples.sorted().toArray();
      return new Spread(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }

    static <T> Spread of(List<T> samples, ToDoubleFunction<T> figure) {
      return of(samples.stream().mapToDouble(figure));
    }
  }

  public static GuestCosts measure(Guests guests, int samples) {
    Job nothing = Job.sequential(new Executable(List.of(), 0));
    Executable talk = program(PIPE + WRITE + READ);
    Spread boot =
        Spread.of(
            samples,
            () -> {
              try (Guest guest = guests.start()) {
                return millis(() -> guest.run(nothing));
              }
            });
    try (Guest guest = guests.start()) {
      return new GuestCosts(
          boot,
          Spread.of(
              samples, () -> restore(guest, Job.sequential(talk, Job.Option.HURRIED), nothing)),
          tests(guest, talk, 0, samples),
          tests(guest, talk, 1, samples),
          tests(guest, program(PIPE + EMPTY_WRITE + READ), 1, samples));
    }
  }

  private static double restore(Guest guest, Job dirtying, Job nothing) {
    guest.run(dirtying);
    return millis(
        () -> {
          guest.reset();
          // A guest without snapshots puts its boot off until it has a job.
          guest.run(nothing);
        });
  }

  private static Spread tests(Guest guest, Executable program, int firstThread, int samples) {
    Job test = Job.test(program, 1, 2, Plan.inTurn(firstThread));
    List<Job> batch = Collections.nCopies(TESTS_PER_SAMPLE, test);
    // The first run pays for translating the kernel's code.
    guest.run(test);
    return Spread.of(samples, () -> millis(() -> survive(guest.run(batch))) / batch.size());
  }

  private static void survive(List<JobResult> results) {
    if (!results.stream().allMatch(JobResult::survived)) {
      throw OzzException.environment("this kernel crashes on a plain pipe, so it cannot be timed");
    }
  }

  private static Executable program(String text) {
    ProgramParser parser =
        new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.STRICT);
    return Lowering.lower(parser.parse("bench", text).program());
  }

  static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
