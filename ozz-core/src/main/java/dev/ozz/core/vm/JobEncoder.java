package dev.ozz.core.vm;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Turns the parts of a job into the words of {@code ozz_protocol.h}. */
final class JobEncoder {
  private static final Piece NO_PIECE = new Piece(ThreadKind.CALL, "", 0, false);

  private final LongArrayList words = new LongArrayList();

  private JobEncoder() {}

  /** The script, followed by its program. */
  static long[] script(Job job) {
    JobEncoder out = new JobEncoder();
    Job.Pair pair = job.pair();
    List<Integer> order = new ArrayList<>(job.order());
    int teardown = job.program().calls().size();
    if (!order.contains(teardown) && !job.options().contains(Job.Option.KEEP_PROCESS)) {
      order.add(teardown);
    }
    out.add(order.size(), pair == null ? Protocol.NONE : pair.position());
    out.add(pair == null ? 0 : pair.calls(), job.order().size(), job.assumed().size());
    order.forEach(out::add);
    new TreeMap<>(job.assumed()).forEach((slot, value) -> out.add(slot, value));
    out.program(job.program());
    limit("bytes", out.words.size() * Long.BYTES, Protocol.MAX_PROGRAM_BYTES);
    return out.words.toLongArray();
  }

  /** Whether every job of the program can be encoded, even one that assumes all its results. */
  static boolean fits(Executable program) {
    try {
      int words = script(Job.sequential(program)).length + 2 * program.slots();
      return words * Long.BYTES <= Protocol.MAX_PROGRAM_BYTES;
    } catch (OzzException tooLarge) {
      return false;
    }
  }

  /** The memory that is read back after each call. */
  static long[] outputs(Job job) {
    JobEncoder out = new JobEncoder();
    List<ExecutableCall> calls = job.pair() == null ? List.of() : job.program().calls();
    for (int call = 0; call < calls.size(); call++) {
      for (ExecutableCall.Output output : calls.get(call).outputs()) {
        limit("bytes of output", output.size(), Protocol.MAX_PROGRAM_BYTES);
        out.add(call, output.address(), Math.max(0, output.size()));
      }
    }
    return out.words.toLongArray();
  }

  static long[] plan(Plan plan) {
    JobEncoder out = new JobEncoder();
    out.add(plan.firstThread(), plan.points().size(), plan.requests().size());
    List<Plan.Point> moves = plan.points().stream().filter(Plan.Point::moves).toList();
    if (moves.size() > 1 || moves.stream().anyMatch(move -> move.cpu() != 1 - move.thread())) {
      throw OzzException.badInput("a test can make one move, between CPUs 0 and 1");
    }
    // Of two points at one place QEMU reports the first, and the runtime finds a move by itself.
    for (Plan.Point point :
        plan.points().stream().sorted(Comparator.comparing(Plan.Point::moves)).toList()) {
      out.add(point.thread(), point.site(), point.occurrence());
      out.add(Protocol.code(point.when()), point.cpu());
    }
    for (Plan.Request request : plan.requests()) {
      out.add(request.thread(), request.site(), request.occurrence());
      out.add(Protocol.code(request.action()), request.steps());
    }
    return out.words.toLongArray();
  }

  static long[] pieces(Job.Pair pair) {
    JobEncoder out = new JobEncoder();
    for (TestThread thread : List.of(pair.first(), pair.second())) {
      Piece piece = Objects.requireNonNullElse(thread.piece(), NO_PIECE);
      out.add(Protocol.code(piece.kind()), piece.occurrence(), piece.elsewhere() ? 1 : 0);
      out.padded(piece.name().getBytes(StandardCharsets.UTF_8), Protocol.NAME_BYTES / Long.BYTES);
    }
    return out.words.toLongArray();
  }

  static long[] overrides(List<BarrierOverride> overrides) {
    if (overrides.size() > Protocol.MAX_OVERRIDES) {
      throw OzzException.badInput(
          "%d barrier sites are dropped or inserted, and a test can hold %d; name fewer"
              .formatted(overrides.size(), Protocol.MAX_OVERRIDES));
    }
    JobEncoder out = new JobEncoder();
    overrides.forEach(override -> out.add(override.site(), Protocol.code(override.change())));
    return out.words.toLongArray();
  }

  private void program(Executable program) {
    limit("calls", program.calls().size(), Protocol.MAX_CALLS - 1);
    List<ExecutableCall> calls = new ArrayList<>(program.calls());
    calls.add(Calls.TEARDOWN);
    limit("resources", program.slots(), Protocol.MAX_SLOTS);
    int start = words.size();
    add(calls.size(), program.slots());
    int offsets = words.size();
    words.size(offsets + calls.size());
    for (int i = 0; i < calls.size(); i++) {
      words.set(offsets + i, words.size() - start);
      call(calls.get(i));
    }
  }

  private void call(ExecutableCall call) {
    limit("arguments in one call", call.arguments().size(), Protocol.MAX_ARGUMENTS);
    // The executor answers ENOSYS to a pseudo-call that it lacks.
    add(call.number(), Protocol.PSEUDO_CALLS.indexOf(call.name()));
    add(call.async() ? 1 : 0, call.reruns(), call.failNth(), call.timeoutMillis());
    add(call.resultSlot());
    add(call.arguments().size(), call.reads().size(), call.writes().size());
    call.arguments().forEach(this::operand);
    call.reads().forEach(read -> add(read.address(), read.size(), read.slot()));
    call.writes().forEach(this::write);
  }

  private void operand(Operand operand) {
    if (operand instanceof Operand.Result result) {
      add(result.slot(), result.fallback(), result.divisor(), result.addend());
    } else {
      add(Protocol.NONE, ((Operand.Constant) operand).value(), 0, 0);
    }
  }

  private void write(MemoryWrite write) {
    if (write instanceof MemoryWrite.Scalar scalar) {
      add(Protocol.code(scalar.format()), scalar.address(), scalar.size());
      add(scalar.bitOffset(), scalar.bitLength());
      operand(scalar.value());
    } else if (write instanceof MemoryWrite.Bytes bytes) {
      add(Protocol.WRITE_BYTES, bytes.address(), bytes.data().length);
      padded(bytes.data(), (bytes.data().length + Long.BYTES - 1) / Long.BYTES);
    } else if (write instanceof MemoryWrite.Checksum sum) {
      add(Protocol.WRITE_CHECKSUM, sum.address(), sum.chunks().size());
      sum.chunks().forEach(chunk -> add(chunk.inMemory() ? 1 : 0, chunk.value(), chunk.size()));
    }
  }

  private void padded(byte[] bytes, int wordCount) {
    long[] packed = new long[wordCount];
    ByteBuffer.wrap(Arrays.copyOf(bytes, wordCount * Long.BYTES))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(packed);
    add(packed);
  }

  private void add(long... values) {
    words.addElements(words.size(), values);
  }

  private static void limit(String what, int count, int most) {
    if (count > most) {
      throw OzzException.badInput(
          "the program has %d %s, and the executor takes %d; shorten it"
              .formatted(count, what, most));
    }
  }
}
