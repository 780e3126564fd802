package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.vm.CallResult.Status;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.ExecutableCall.ResultRead;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.MemoryWrite.Format;
import dev.ozz.syzlang.exec.Operand;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs of real system calls, from the encoder to the results. */
@Tag("kernel")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ParameterizedClass
@EnumSource(GuestOptions.Scheduler.class)
class ExecutorTest {
  private static final long DATA = Executable.DATA_ADDRESS;
  private static final int READ = 0;
  private static final int WRITE = 1;
  private static final int OPEN = 2;
  private static final int MUNMAP = 11;
  private static final int PIPE = 22;
  private static final int GETPID = 39;
  private static final int EXIT = 60;
  private static final int FCNTL = 72;
  private static final int EXIT_GROUP = 231;
  private static final int O_CREAT_EXCL = 0300;
  private static final int EBADF = 9;

  private static final ExecutableCall MAKE_PIPE =
      call(
          PIPE,
          List.of(),
          List.of(new ResultRead(DATA, 4, 0), new ResultRead(DATA + 4, 4, 1)),
          DATA);

  @Parameter GuestOptions.Scheduler scheduler;
  private Guest guest;

  @BeforeParameterizedClassInvocation
  void boot() {
    guest = Stage.guests(scheduler).start();
  }

  @AfterParameterizedClassInvocation
  void stop() {
    guest.close();
  }

  private static Operand slot(int number) {
    return new Operand.Result(number, 0, 0, -1);
  }

  private static ExecutableCall call(
      int number, List<MemoryWrite> writes, List<ResultRead> reads, Object... arguments) {
    List<Operand> operands =
        Arrays.stream(arguments)
            .map(a -> a instanceof Operand o ? o : new Operand.Constant(((Number) a).longValue()))
            .toList();
    return new ExecutableCall(
        "", number, writes, operands, ExecutableCall.NO_SLOT, reads, List.of(), false, 0, 0, 0L);
  }

  private static ExecutableCall plain(int number, Object... arguments) {
    return call(number, List.of(), List.of(), arguments);
  }

  private static Job job(ExecutableCall... calls) {
    return Job.sequential(new Executable(List.of(calls), 4), Job.Option.COVERAGE);
  }

  private static MemoryWrite scalar(long offset, int size, Format format, long value) {
    return new MemoryWrite.Scalar(DATA + offset, size, format, 0, 0, new Operand.Constant(value));
  }

  /** The word at {@code offset} of the data area, after the writes. */
  private long written(int offset, MemoryWrite... writes) {
    List<ResultRead> word = List.of(new ResultRead(DATA + offset, 8, 0));
    return guest.run(job(call(GETPID, List.of(writes), word))).slots().get(0);
  }

  @Test
  void laysDownEveryKindOfValue() {
    assertThat(written(0, scalar(0, 2, Format.LITTLE_ENDIAN, 0x14e20))).isEqualTo(0x4e20);
    assertThat(written(0, scalar(0, 2, Format.BIG_ENDIAN, 0x4e20))).isEqualTo(0x204e);
    assertThat(written(16, scalar(0, 20, Format.DECIMAL, 42))).isEqualTo(0x32343030);
    assertThat(written(16, scalar(0, 18, Format.HEX, 0x2a))).isEqualTo(0x6132);
    assertThat(written(20, scalar(0, 23, Format.OCTAL, 9))).isEqualTo(0x313130);
    MemoryWrite bits =
        new MemoryWrite.Scalar(DATA, 2, Format.BIG_ENDIAN, 4, 3, new Operand.Constant(0xa));
    assertThat(written(0, scalar(0, 2, Format.BIG_ENDIAN, 0xffff), bits)).isEqualTo(0xafff);
  }

  @Test
  void computesTheChecksumOfRfc1071() {
    MemoryWrite bytes = scalar(8, 8, Format.BIG_ENDIAN, 0x0001f203f4f5f6f7L);
    List<MemoryWrite.Chunk> chunks =
        List.of(new MemoryWrite.Chunk(true, DATA + 8, 7), new MemoryWrite.Chunk(false, 0xf7, 1));
    assertThat(written(0, bytes, new MemoryWrite.Checksum(DATA, chunks))).isEqualTo(0x0d22);
  }

  @Test
  void eachProgramStartsClean() {
    List<MemoryWrite> name =
        List.of(new MemoryWrite.Bytes(DATA, "file0\0".getBytes(StandardCharsets.US_ASCII)));
    Job create = job(call(OPEN, name, List.of(), DATA, O_CREAT_EXCL));
    assertThat(guest.run(List.of(create, create)))
        .extracting(result -> result.calls().get(0).value())
        .containsExactly(3L, 3L);
    assertThat(written(0)).isZero();
  }

  @Test
  void aBlockedCallFinishesOnceALaterOneWakesIt() {
    Job job = job(MAKE_PIPE, plain(READ, slot(0), DATA, 8), plain(WRITE, slot(1), DATA, 5));
    List<CallResult> calls = guest.run(job.waiting(Duration.ofMillis(20))).calls();
    assertThat(calls)
        .extracting(CallResult::status)
        .containsExactly(Status.FINISHED, Status.BLOCKED, Status.FINISHED);
    assertThat(calls.get(1).value()).isEqualTo(5);
    assertThat(calls).allMatch(call -> !call.edges().isEmpty() && !call.truncated());
  }

  @Test
  void aWokenCallRunsBeforeTheNext() {
    ExecutableCall read = plain(READ, slot(0), DATA, 8);
    List<CallResult> calls =
        guest.run(job(MAKE_PIPE, read, plain(WRITE, slot(1), DATA, 5), read)).calls();
    assertThat(calls.get(1).value()).isEqualTo(5);
    assertThat(calls.get(3).succeeded()).isFalse();
  }

  @Test
  void manyCallsMayBlock() {
    ExecutableCall read = plain(READ, slot(0), DATA, 8);
    List<CallResult> calls = guest.run(job(MAKE_PIPE, read, read, read, plain(GETPID))).calls();
    assertThat(calls.get(4).succeeded()).isTrue();
  }

  @Test
  void anEmptySlotGivesItsFallbackUnlessAValueIsAssumed() {
    Job job = job(plain(WRITE, slot(2), DATA, 1));
    assertThat(guest.run(job).calls().get(0).errno()).isEqualTo(EBADF);
    assertThat(guest.run(job.assuming(Map.of(2, 1L))).calls().get(0).succeeded()).isTrue();
  }

  @Test
  void aProgramThatWrecksItsProcessHarmsNoOther() {
    ExecutableCall touch = call(GETPID, List.of(scalar(0, 8, Format.LITTLE_ENDIAN, 1)), List.of());
    List<JobResult> results =
        guest.run(
            List.of(
                job(plain(MUNMAP, DATA, 4096), touch),
                job(plain(EXIT, 0), touch),
                job(plain(EXIT_GROUP, 0), touch),
                job(touch, touch)));
    assertThat(results)
        .extracting(result -> result.calls().get(1).status())
        .containsExactly(Status.FINISHED, Status.FINISHED, Status.NOT_RUN, Status.FINISHED);
  }

  @Test
  void reportsTheOperandsOfComparisons() {
    Executable program = new Executable(List.of(plain(FCNTL, 0, 0x1234)), 0);
    assertThat(
            guest.run(Job.sequential(program, Job.Option.COMPARISONS)).calls().get(0).comparisons())
        .anyMatch(compared -> compared.first() == 0x1234 || compared.second() == 0x1234);
  }
}
