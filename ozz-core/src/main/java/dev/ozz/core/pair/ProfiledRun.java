package dev.ozz.core.pair;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.PieceResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The threads that a profiled run in order has shown, and the pairs that they could form. */
public final class ProfiledRun {
  /** A later callback with the same function seldom does anything new, but a task goes on. */
  private static final int MAX_OCCURRENCE = 2;

  private final TestProgram program;
  private final JobResult result;
  private final List<Seen> threads = new ArrayList<>();

  /** {@code queuedAt} is where in its call's trace a piece was queued, or else -1. */
  public record Seen(TestThread thread, Trace trace, int queuedAt) {}

  /** Two threads, with what each did that could overlap with the other. */
  public record Candidate(TestThread first, TestThread second, Trace trace0, Trace trace1) {
    public boolean isDeferred() {
      return first.isDeferred() || second.isDeferred();
    }

    public Trace trace(int thread) {
      return thread == 0 ? trace0 : trace1;
    }
  }

  public ProfiledRun(TestProgram program, JobResult result) {
    this.program = program;
    this.result = result;
    for (int call = 0; call <= program.size(); call++) {
      threads.add(new Seen(TestThread.ofCall(call), new Trace(result.call(call).events()), -1));
    }
    result.deferred().pieces().stream()
        .filter(one -> one.placement() == PieceResult.Placement.APART && !one.events().isEmpty())
        .sorted(Comparator.comparingInt(PieceResult::call))
        .forEach(
            one ->
                threads.add(
                    new Seen(
                        new TestThread(one.call(), one.piece()),
                        new Trace(one.events()),
                        one.firstEvent())));
  }

  public JobResult result() {
    return result;
  }

  /** The calls by their indexes, the teardown, and then the pieces. */
  public List<Seen> threads() {
    return threads;
  }

  /** Every pair that a test could run: those of two calls, and then the others. */
  public List<Candidate> candidates() {
    List<Candidate> all = new ArrayList<>();
    for (int second = 1; second < threads.size(); second++) {
      for (int first = 0; first < second; first++) {
        Seen one = threads.get(first);
        Seen other = threads.get(second);
        (one.thread().call() <= other.thread().call() ? of(one, other) : of(other, one))
            .ifPresent(all::add);
      }
    }
    return all;
  }

  /** The pairs with deferred work whose threads have talked, or might have. */
  public Stream<CallPair> deferredPairs() {
    return candidates().stream()
        .filter(Candidate::isDeferred)
        .filter(
            one ->
                mayHaveComeTooLate(one) || !one.trace0().communicationWith(one.trace1()).isEmpty())
        .map(this::pairOf);
  }

  /** A call that cancels work fails once that has run, and shows nothing of what they share. */
  private boolean mayHaveComeTooLate(Candidate pair) {
    return !pair.second().isDeferred() && result.call(pair.second().call()).errno() != 0;
  }

  public CallPair pairOf(Candidate candidate) {
    return CallPair.of(program, candidate.first(), candidate.second(), result.slots());
  }

  private Optional<Candidate> of(Seen first, Seen second) {
    TestThread one = first.thread();
    TestThread other = second.thread();
    if (isRepeat(one) || isRepeat(other) || !one.canPrecede(other) || !canOverlap(first, second)) {
      return Optional.empty();
    }
    if (one.call() < other.call() || one.isDeferred()) {
      return Optional.of(new Candidate(one, other, first.trace(), second.trace()));
    }
    List<Event> events = first.trace().events();
    return Optional.of(second.queuedAt())
        .filter(at -> at >= 0 && at < events.size())
        .map(at -> new Trace(events.subList(at, events.size())))
        .map(rest -> new Candidate(one, other, rest, second.trace()));
  }

  private static boolean isRepeat(TestThread thread) {
    Piece piece = thread.piece();
    return piece != null && !piece.runsInATask() && piece.occurrence() > MAX_OCCURRENCE;
  }

  private boolean canOverlap(Seen first, Seen second) {
    int call = first.thread().call();
    int later = second.thread().call();
    Piece one = first.thread().piece();
    Piece other = second.thread().piece();
    if (one == null) {
      if (call == later) {
        return other != null && other.kind() != ThreadKind.RCU;
      }
      // A call has ended by the teardown, and cannot wait for work that needs its own result.
      return later < program.size()
          && (other == null || Resources.passed(program.executable(), call, later).isEmpty());
    }
    // Two pieces of one call need a CPU each, and neither may be what queues the other.
    return call < later
        || (other != null
            && first.queuedAt() >= 0
            && second.queuedAt() >= 0
            && (one.elsewhere() != other.elsewhere()
                || (one.runsInATask() && other.runsInATask())));
  }
}
