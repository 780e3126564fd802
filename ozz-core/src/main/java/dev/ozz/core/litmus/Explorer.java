package dev.ozz.core.litmus;

import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Runs a test under every plan that could matter, those with the fewest switches first. */
final class Explorer {
  private final PlanRunner planRunner;
  private final int mostRuns;
  private final Map<Plan, Run> runs = new HashMap<>();
  private final LaterAccesses laterAccesses = new LaterAccesses();
  private boolean learned;

  private Explorer(PlanRunner planRunner, int mostRuns) {
    this.planRunner = planRunner;
    this.mostRuns = mostRuns;
  }

  static Exploration explore(PlanRunner planRunner, int mostRuns) {
    return new Explorer(planRunner, mostRuns).explore();
  }

  private Exploration explore() {
    boolean complete;
    // A new path through a thread can justify switches that were passed over.
    do {
      learned = false;
      complete = search();
    } while (learned);
    return Exploration.of(runs.values(), complete);
  }

  /** Stops early when it has learned something. Returns whether it left nothing out. */
  private boolean search() {
    TreeMap<Integer, List<Branch>> bySwitches =
        new TreeMap<>(Map.of(0, List.of(Branch.root(0), Branch.root(1))));
    boolean complete = true;
    while (!bySwitches.isEmpty()) {
      List<Branch> wave = bySwitches.pollFirstEntry().getValue();
      if (!runNew(wave) || learned) {
        return false;
      }
      for (Branch branch : wave) {
        ChildBranches children =
            new ChildBranches(
                branch, Objects.requireNonNull(runs.get(branch.plan())), laterAccesses);
        complete &= children.complete();
        for (Branch child : children.all()) {
          List<Branch> queue =
              bySwitches.computeIfAbsent(child.plan().points().size(), n -> new ArrayList<>());
          // One more than can run is enough to tell that the search was cut.
          if (queue.size() <= mostRuns) {
            queue.add(child);
          } else {
            complete = false;
          }
        }
      }
    }
    return complete;
  }

  /** Returns false if the limit on runs left any out. */
  private boolean runNew(List<Branch> wave) {
    List<Plan> wanted =
        wave.stream().map(Branch::plan).filter(plan -> !runs.containsKey(plan)).distinct().toList();
    List<Plan> allowed = wanted.subList(0, Math.min(wanted.size(), mostRuns - runs.size()));
    List<Run> results = planRunner.run(allowed);
    for (int i = 0; i < allowed.size(); i++) {
      runs.put(allowed.get(i), results.get(i));
      learned |= laterAccesses.learn(results.get(i));
    }
    return allowed.size() == wanted.size();
  }
}
