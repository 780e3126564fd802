package dev.ozz.core.litmus;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The final states that a search saw, and whether it ended by itself. */
record Exploration(Set<List<Value>> states, int runs, boolean complete) {
  static Exploration of(Collection<Run> runs, boolean complete) {
    return new Exploration(
        runs.stream().flatMap(run -> run.state().stream()).collect(Collectors.toSet()),
        runs.size(),
        complete);
  }
}
