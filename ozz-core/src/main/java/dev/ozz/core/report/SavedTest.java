package dev.ozz.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.Calls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The test that shows a finding.
 *
 * @param calls the indexes in the program of the calls that are threads 0 and 1, or cause them
 * @param deferred the threads that are not their calls themselves
 * @param assumed values for results that the first call has not made when the second needs them
 */
public record SavedTest(
    List<Integer> calls,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<Deferred> deferred,
    Map<Integer, Long> assumed,
    int firstThread,
    List<Point> points,
    List<Request> requests) {

  /** The piece of work that a thread is. */
  public record Deferred(int thread, Piece piece) {}

  /** See {@link Plan.Point}. */
  public record Point(int thread, SiteName site, int occurrence, Plan.When when, int cpu) {}

  /** See {@link Plan.Request}. */
  public record Request(int thread, SiteName site, int occurrence, Plan.Action action, int steps) {}

  public SavedTest {
    if (calls.size() != 2 || !thread(0, calls, deferred).canPrecede(thread(1, calls, deferred))) {
      throw new IllegalArgumentException("a test needs two calls, in order");
    }
  }

  private static TestThread thread(int index, List<Integer> calls, @Nullable List<Deferred> all) {
    return new TestThread(
        calls.get(index),
        Stream.ofNullable(all)
            .flatMap(List::stream)
            .filter(one -> one.thread() == index)
            .map(Deferred::piece)
            .findFirst()
            .orElse(null));
  }

  public List<TestThread> threads() {
    return List.of(thread(0, calls, deferred), thread(1, calls, deferred));
  }

  /** The names that the test alone gives, from those of the program's calls. */
  public List<ThreadName> threadNames(List<String> names) {
    return threads().stream()
        .map(
            one ->
                ThreadName.of(
                    one.call() < names.size() ? names.get(one.call()) : Calls.TEARDOWN.name(),
                    one.piece()))
        .toList();
  }

  public static SavedTest of(Scenario scenario, SiteTable sites) {
    CallPair pair = scenario.pair();
    Plan plan = pair.withMove(scenario.plan());
    List<Deferred> deferred = new ArrayList<>();
    for (int thread = 0; thread < 2; thread++) {
      Piece piece = pair.threads().get(thread).piece();
      if (piece != null) {
        deferred.add(new Deferred(thread, piece));
      }
    }
    return new SavedTest(
        List.of(pair.first(), pair.second()),
        deferred.isEmpty() ? null : deferred,
        pair.assumed(),
        plan.firstThread(),
        plan.points().stream()
            .map(
                p ->
                    new Point(
                        p.thread(),
                        SiteName.of(p.site(), sites),
                        p.occurrence(),
                        p.when(),
                        p.cpu()))
            .toList(),
        plan.requests().stream()
            .map(
                r ->
                    new Request(
                        r.thread(),
                        SiteName.of(r.site(), sites),
                        r.occurrence(),
                        r.action(),
                        r.steps()))
            .toList());
  }

  /** The pair of calls, with its move if it has one. */
  private CallPair pairOf(TestProgram program) {
    Plan.Point move = plan().points().stream().filter(Plan.Point::moves).findAny().orElse(null);
    return new CallPair(program, threads().get(0), threads().get(1), assumed, move);
  }

  public Scenario scenarioOf(TestProgram program) {
    Plan plan = plan();
    List<Plan.Point> switches = plan.points().stream().filter(point -> !point.moves()).toList();
    return new Scenario(pairOf(program), new Plan(firstThread, switches, plan.requests()));
  }

  private Plan plan() {
    return new Plan(
        firstThread,
        points.stream()
            .map(p -> new Plan.Point(p.thread, p.site.number(), p.occurrence, p.when, p.cpu))
            .toList(),
        requests.stream()
            .map(r -> new Plan.Request(r.thread, r.site.number(), r.occurrence, r.action, r.steps))
            .toList());
  }
}
