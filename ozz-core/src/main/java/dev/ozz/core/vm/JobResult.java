package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The result of a job. A kernel crash is a result; a fault of ozz or QEMU is an exception.
 *
 * @param calls one for each call of the program, by its index there
 * @param slots the result slots that calls filled
 * @param mappings the start of each shared mapping at the end; only from a job with a pair
 * @param stops what a recorded program did
 * @param console what the kernel printed during the job; empty if it survived
 */
public record JobResult(
    Ending ending,
    List<CallResult> calls,
    Map<Integer, Long> slots,
    List<UserMemory> mappings,
    DeferredWork deferred,
    TestReport test,
    String console,
    List<Stop> stops) {

  /** How the guest came out of a job. */
  public enum Ending {
    SURVIVED,
    /** The kernel panicked, which every report makes it do, or the machine reset. */
    CRASHED,
    /** The guest stopped answering. */
    HUNG
  }

  public JobResult {
    calls = List.copyOf(calls);
    slots = Map.copyOf(slots);
  }

  /** One of the program's calls, or the teardown. */
  public CallResult call(int index) {
    return index == calls.size() ? deferred.teardown() : calls.get(index);
  }

  /** The edges of a call and of the work that it caused. The teardown's count for the last call. */
  public IntList edgesCausedBy(int call) {
    boolean last = call == calls.size() - 1;
    IntList edges = new IntArrayList(calls.get(call).edges());
    if (last) {
      edges.addAll(deferred.teardown().edges());
    }
    for (PieceResult piece : deferred.pieces()) {
      if (piece.call() == call || (last && piece.call() > call)) {
        edges.addAll(piece.edges());
      }
    }
    return edges;
  }

  /** Every profile of the job: those of its calls, its teardown and its deferred work. */
  public Stream<List<Event>> profiles() {
    return Stream.concat(
        Stream.concat(calls.stream(), Stream.of(deferred.teardown())).map(CallResult::events),
        deferred.pieces().stream().map(PieceResult::events));
  }

  public boolean survived() {
    return ending == Ending.SURVIVED;
  }
}
