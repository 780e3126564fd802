package dev.ozz.core.pair;

import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Program;
import java.util.List;

/** A program, two of its calls, and what they do. */
public record Scenario(Program program, CallPair pair, Plan plan) {
  public Job job() {
    return pair.job(plan);
  }

  public Scenario with(Plan other) {
    return new Scenario(program, pair, other);
  }

  public Scenario requesting(List<Plan.Request> requests) {
    return with(new Plan(plan.firstThread(), plan.points(), requests));
  }
}
