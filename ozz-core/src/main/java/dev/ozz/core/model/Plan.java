package dev.ozz.core.model;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import java.util.stream.Stream;

/**
 * What two threads do in one test. One runs at a time, from {@code firstThread} on; the other takes
 * over at a point, and when the running one ends, sleeps or spins.
 */
public record Plan(int firstThread, List<Point> points, List<Request> requests) {
  public static final int MAX_POINTS = 1024;
  public static final int MAX_REQUESTS = 1024;

  /** Which side of an access a switch falls on. */
  public enum When {
    BEFORE,
    AFTER
  }

  /** The ways to reorder. */
  public enum Action {
    DELAY_STORE,
    READ_OLD_VALUE,
    /** The read is made after the write at which its thread next switches. */
    READ_LATE
  }

  /**
   * An interleaving point. Occurrences count from 1.
   *
   * @param cpu where the thread goes on afterwards. Thread n starts on CPU n. If this is the other
   *     one, the point is a move: its thread starts the test, the two trade CPUs there, and the
   *     plan's first thread goes on.
   */
  public record Point(int thread, long site, int occurrence, When when, int cpu) {
    public static Point before(int thread, Event event) {
      return new Point(thread, event.site(), event.occurrence(), When.BEFORE, thread);
    }

    public static Point moveBefore(int thread, Event event) {
      return new Point(thread, event.site(), event.occurrence(), When.BEFORE, 1 - thread);
    }

    public boolean moves() {
      return cpu != thread;
    }

    public static Point after(int thread, Event event) {
      return new Point(thread, event.site(), event.occurrence(), When.AFTER, thread);
    }
  }

  /**
   * A reordering to make, if the memory model allows it there.
   *
   * @param steps how many stores an old load steps back over; 0 is as many as it may. For a long
   *     copy, the offset of the part that is delayed.
   */
  public record Request(int thread, long site, int occurrence, Action action, int steps) {
    public static Request delayStoreAt(int thread, Event store) {
      return new Request(thread, store.site(), store.occurrence(), Action.DELAY_STORE, 0);
    }

    public Request withSteps(int count) {
      return new Request(thread, site, occurrence, action, count);
    }

    public static Request readLateAt(int thread, Event read) {
      return new Request(thread, read.site(), read.occurrence(), Action.READ_LATE, 0);
    }

    public static Request readOldValueAt(int thread, Event load) {
      return new Request(thread, load.site(), load.occurrence(), Action.READ_OLD_VALUE, 0);
    }
  }

  public Plan {
    points = List.copyOf(points);
    requests = List.copyOf(requests);
    if (points.size() > MAX_POINTS || requests.size() > MAX_REQUESTS) {
      throw new IllegalArgumentException(
          "a plan holds at most " + MAX_POINTS + " points and " + MAX_REQUESTS + " requests");
    }
  }

  /** One whole call, then the other. */
  public static Plan inTurn(int firstThread) {
    return new Plan(firstThread, List.of(), List.of());
  }

  /** The thread whose accesses are reordered; if both threads' are, that of the first request. */
  public int reorderingThread() {
    return requests.isEmpty() ? firstThread : requests.get(0).thread();
  }

  public List<Point> pointsOf(int thread) {
    return points.stream().filter(point -> point.thread() == thread).toList();
  }

  public List<Request> requestsOf(int thread) {
    return requests.stream().filter(request -> request.thread() == thread).toList();
  }

  /** This plan, begun by {@code thread}, with more points and requests. */
  public Plan plus(int thread, List<Point> morePoints, List<Request> moreRequests) {
    return new Plan(
        thread,
        Stream.concat(points.stream(), morePoints.stream()).toList(),
        Stream.concat(requests.stream(), moreRequests.stream()).toList());
  }

  /** The same interleaving with nothing reordered. */
  public Plan inOrder() {
    return new Plan(firstThread, points, List.of());
  }

  /** Equal for plans that switch and reorder at the same sites, in any program and any pass. */
  public long siteKey() {
    long switches = points.stream().mapToLong(point -> HashCommon.mix(point.site())).sum();
    return HashCommon.mix(switches)
        + requests.stream().mapToLong(Request::site).distinct().map(HashCommon::mix).sum();
  }
}
