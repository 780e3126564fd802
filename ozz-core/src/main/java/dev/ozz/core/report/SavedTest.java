package dev.ozz.core.report;

import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.site.SiteTable;
import java.util.List;
import java.util.Map;

/**
 * The test that shows a finding.
 *
 * @param calls the indexes in the program of the calls that run as threads 0 and 1
 * @param assumed values for results that the first call has not made when the second needs them
 */
public record SavedTest(
    List<Integer> calls,
    Map<Integer, Long> assumed,
    int firstThread,
    List<Point> points,
    List<Request> requests) {

  /** See {@link Plan.Point}. */
  public record Point(int thread, SiteName site, int occurrence, Plan.When when, int cpu) {}

  /** See {@link Plan.Request}. */
  public record Request(int thread, SiteName site, int occurrence, Plan.Action action, int steps) {}

  public SavedTest {
    if (calls.size() != 2 || calls.get(0) < 0 || calls.get(0) >= calls.get(1)) {
      throw new IllegalArgumentException("a test needs two calls, in order");
    }
  }

  public static SavedTest of(Scenario scenario, SiteTable sites) {
    CallPair pair = scenario.pair();
    Plan plan = pair.withMove(scenario.plan());
    return new SavedTest(
        List.of(pair.first(), pair.second()),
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
    return new CallPair(program, calls.get(0), calls.get(1), assumed, move);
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
