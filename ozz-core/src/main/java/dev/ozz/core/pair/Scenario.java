package dev.ozz.core.pair;

import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Job;
import java.util.List;

/** Two calls of a program, and what they do in one test. */
public record Scenario(CallPair pair, Plan plan) {
  public TestProgram program() {
    return pair.program();
  }

  public Job job(Job.Option... options) {
    return pair.job(plan, options);
  }

  public boolean reorders() {
    return !plan.requests().isEmpty();
  }

  public Scenario with(Plan other) {
    return new Scenario(pair, other);
  }

  /** The same interleaving with nothing reordered. */
  public Scenario inOrder() {
    return with(plan.inOrder());
  }

  public Scenario requesting(List<Plan.Request> requests) {
    return with(new Plan(plan.firstThread(), plan.points(), requests));
  }
}
