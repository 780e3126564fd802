package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.syzlang.exec.ExecutableCall;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one job's result. A broken kernel may have written anything, so all is bounded. */
final class ResultReader {
  private static final int COMPARISON_WORDS = 4;
  private static final int EVENT_WORDS = 2;
  private static final int ADDRESS_BITS = 48;
  private static final int USUAL_EDGES = 1500;
  private static final int USUAL_SITES = 1500;

  private final Channel channel;
  private final Job job;
  private final int start;

  /** The entries of an extent, without its count. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Log(long[] words, boolean full) {
    static final Log EMPTY = new Log(new long[0], false);
  }

  ResultReader(Channel channel, Job job, int start) {
    this.channel = channel;
    this.job = job;
    this.start = start;
  }

  static int bytes(Job job) {
    return Protocol.SIZEOF_RESULT
        + (job.program().calls().size() + 1) * Protocol.SIZEOF_CALL_RESULT
        + job.program().slots() * Protocol.SIZEOF_SLOT;
  }

  static void clear(Channel channel, Job job, int start) {
    channel.clear(start, Protocol.RESULT_REORDERINGS);
    channel.clear(start + Protocol.SIZEOF_RESULT, bytes(job) - Protocol.SIZEOF_RESULT);
  }

  /** A job that resumed from a shared set-up takes those calls' results from the one before. */
  JobResult read(JobResult.Ending ending, String console, @Nullable JobResult previous) {
    List<CallResult> calls = new ArrayList<>();
    for (int i = 0; i <= job.program().calls().size(); i++) {
      calls.add(call(i));
    }
    Job.Pair pair = job.pair();
    if (pair != null && previous != null && field(Protocol.RESULT_RESUMED) != 0) {
      for (int call : job.order().subList(0, pair.position() + pair.calls())) {
        if (calls.get(call).status() == CallResult.Status.NOT_RUN) {
          calls.set(call, previous.call(call));
        }
      }
    }
    CallResult teardown = calls.remove(calls.size() - 1);
    return new JobResult(
        ending,
        calls,
        slots(),
        memory(Protocol.RESULT_MAPPINGS),
        new DeferredWork(teardown, pieces(), field(Protocol.RESULT_MISSED_TIMER) != 0),
        pair == null ? TestReport.NONE : test(),
        console,
        stops());
  }

  /** For a job that is still running: the last call to have started, unless it has returned. */
  int currentCall() {
    int current = Sampler.NO_CALL;
    for (int call : job.order()) {
      CallResult.Status status = status(call);
      if (status != CallResult.Status.NOT_RUN) {
        current = status == CallResult.Status.UNFINISHED ? call : Sampler.NO_CALL;
      }
    }
    return current;
  }

  private CallResult.Status status(int call) {
    return constant(
        CallResult.Status.values(), field(callOffset(call) + Protocol.CALL_RESULT_STATUS));
  }

  private long field(int offset) {
    return channel.get(start + offset);
  }

  private TestReport test() {
    List<TestReport.Reordering> observed = new ArrayList<>();
    long count = Math.min(field(Protocol.RESULT_OBSERVED), Protocol.MAX_OBSERVED);
    for (int i = 0; i < count; i++) {
      int at = Protocol.RESULT_REORDERINGS + i * Protocol.SIZEOF_REORDERING;
      observed.add(
          new TestReport.Reordering(
              constant(Plan.Action.values(), field(at + Protocol.REORDERING_ACTION)),
              (int) field(at + Protocol.REORDERING_THREAD) & 1,
              field(at + Protocol.REORDERING_SITE),
              (int) field(at + Protocol.REORDERING_OCCURRENCE),
              field(at + Protocol.REORDERING_OTHER_SITE),
              field(at + Protocol.REORDERING_ADDRESS),
              field(at + Protocol.REORDERING_SEEN),
              field(at + Protocol.REORDERING_MISSED)));
    }
    return new TestReport(
        (int) field(Protocol.RESULT_POINTS_REACHED),
        (int) field(Protocol.RESULT_POINTS_FIRED),
        (int) field(Protocol.RESULT_YIELDS),
        observed,
        field(Protocol.RESULT_DISTURBED) != 0);
  }

  private static int callOffset(int index) {
    return Protocol.SIZEOF_RESULT + index * Protocol.SIZEOF_CALL_RESULT;
  }

  private Map<Integer, Long> slots() {
    Map<Integer, Long> filled = new HashMap<>();
    for (int slot = 0; slot < job.program().slots(); slot++) {
      int at = callOffset(job.program().calls().size() + 1) + slot * Protocol.SIZEOF_SLOT;
      if (field(at + Protocol.SLOT_FILLED) != 0) {
        filled.put(slot, field(at + Protocol.SLOT_VALUE));
      }
    }
    return filled;
  }

  private CallResult call(int index) {
    int at = callOffset(index);
    CallResult.Status status = status(index);
    if (status == CallResult.Status.NOT_RUN) {
      return CallResult.NOT_RUN;
    }
    // The guest cannot tell a call that was never waited for from one that was given up.
    List<ExecutableCall> calls = job.program().calls();
    if (status == CallResult.Status.BLOCKED && index < calls.size() && calls.get(index).async()) {
      status = CallResult.Status.FINISHED;
    }
    boolean comparing = job.options().contains(Job.Option.COMPARISONS);
    Log coverage = log(at + Protocol.CALL_RESULT_COVERAGE, comparing ? COMPARISON_WORDS : 1);
    Log profile = log(at + Protocol.CALL_RESULT_PROFILE, EVENT_WORDS);
    return new CallResult(
        status,
        field(at + Protocol.CALL_RESULT_VALUE),
        (int) field(at + Protocol.CALL_RESULT_ERROR),
        constant(CallResult.Sleep.values(), field(at + Protocol.CALL_RESULT_SLEEP)),
        memory(at + Protocol.CALL_RESULT_OUTPUTS),
        comparing ? IntList.of() : edges(coverage.words()),
        comparing ? comparisons(coverage.words()) : List.of(),
        events(profile.words()),
        coverage.full() || profile.full());
  }

  private List<Stop> stops() {
    long[] words = log(Protocol.RESULT_STOPS, 1).words();
    return words.length == 0
        ? List.of()
        : StopReader.read(words, log(Protocol.RESULT_USER_MEMORY, 1).words());
  }

  private List<PieceResult> pieces() {
    List<PieceResult> pieces = new ArrayList<>();
    for (int i = 0; i < Math.min(field(Protocol.RESULT_PIECE_COUNT), Protocol.MAX_PIECES); i++) {
      int at = Protocol.RESULT_PIECES + i * Protocol.SIZEOF_PIECE_RESULT;
      long call = field(at + Protocol.PIECE_RESULT_CALL);
      if (call >= 0 && call <= job.program().calls().size()) {
        pieces.add(
            new PieceResult(
                piece(at),
                (int) call,
                constant(
                    PieceResult.Placement.values(), field(at + Protocol.PIECE_RESULT_PLACEMENT)),
                (int) field(at + Protocol.PIECE_RESULT_THREAD),
                (int) field(at + Protocol.PIECE_RESULT_FIRST_EVENT),
                (int) field(at + Protocol.PIECE_RESULT_END_EVENT),
                edges(log(at + Protocol.PIECE_RESULT_COVERAGE, 1).words()),
                events(log(at + Protocol.PIECE_RESULT_PROFILE, EVENT_WORDS).words())));
      }
    }
    return pieces;
  }

  private Piece piece(int at) {
    ByteBuffer bytes = ByteBuffer.allocate(Protocol.NAME_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .asLongBuffer()
        .put(channel.get(start + at + Protocol.PIECE_NAME, Protocol.NAME_BYTES / Long.BYTES));
    return new Piece(
        constant(ThreadKind.values(), field(at + Protocol.PIECE_KIND)),
        new String(bytes.array(), StandardCharsets.UTF_8).trim(),
        (int) field(at + Protocol.PIECE_OCCURRENCE),
        field(at + Protocol.PIECE_ELSEWHERE) != 0);
  }

  private List<UserMemory> memory(int extent) {
    long[] words = log(extent, 1).words();
    List<UserMemory> ranges = new ArrayList<>();
    for (int at = 0; at + 2 <= words.length; ) {
      long address = words[at++];
      long length = (words[at++] + Long.BYTES - 1) / Long.BYTES;
      IntList halves = new IntArrayList();
      for (; length > 0 && at < words.length; length--, at++) {
        halves.add((int) words[at]);
        halves.add((int) (words[at] >>> Integer.SIZE));
      }
      ranges.add(new UserMemory(address, halves));
    }
    return ranges;
  }

  private Log log(int extent, int entryWords) {
    long offset = field(extent + Protocol.EXTENT_OFFSET);
    long words = field(extent + Protocol.EXTENT_WORDS);
    if (offset == 0) {
      return Log.EMPTY;
    }
    if (offset < Protocol.LANES_OFFSET
        || offset >= Protocol.CHANNEL_BYTES
        || words <= 0
        || words > (Protocol.CHANNEL_BYTES - offset) / Long.BYTES) {
      return new Log(Log.EMPTY.words(), true);
    }
    long capacity = (words - 1) / entryWords;
    long count = Math.max(0, Math.min(channel.get((int) offset), capacity));
    return new Log(
        channel.get((int) offset + Long.BYTES, (int) count * entryWords), count == capacity);
  }

  private static IntList edges(long[] addresses) {
    // Growing the set would take longer than filling it.
    IntSet seen = new IntOpenHashSet(Math.min(addresses.length, USUAL_EDGES));
    IntList edges = new IntArrayList();
    int previous = 0;
    for (long address : addresses) {
      int edge = (int) address ^ HashCommon.mix(previous);
      if (seen.add(edge)) {
        edges.add(edge);
      }
      previous = (int) address;
    }
    return edges;
  }

  private static List<CallResult.Comparison> comparisons(long[] words) {
    Set<CallResult.Comparison> distinct = new LinkedHashSet<>();
    for (int i = 0; i < words.length; i += COMPARISON_WORDS) {
      // KCOV's type word: bit 0 marks a constant, and the next two are the size's logarithm.
      int size = 1 << (words[i] >> 1 & 3);
      distinct.add(
          new CallResult.Comparison(words[i + 1], words[i + 2], size, (words[i] & 1) != 0));
    }
    return List.copyOf(distinct);
  }

  private static List<Event> events(long[] words) {
    List<Event> events = new ArrayList<>(words.length / EVENT_WORDS);
    Long2IntOpenHashMap runs =
        new Long2IntOpenHashMap(Math.min(words.length / EVENT_WORDS, USUAL_SITES));
    for (int i = 0; i < words.length && Event.isWord(words[i]); i += EVENT_WORDS) {
      int occurrence = runs.addTo(Event.siteOf(words[i]), 1) + 1;
      int spare = Long.SIZE - ADDRESS_BITS;
      long address = words[i + 1] << spare >> spare;
      events.add(new Event(words[i], occurrence, address, (int) (words[i + 1] >>> ADDRESS_BITS)));
    }
    return events;
  }

  static <T> T constant(T[] constants, long code) {
    return constants[code >= 0 && code < constants.length ? (int) code : 0];
  }
}
