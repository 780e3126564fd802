package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.ProfiledRun;
import dev.ozz.core.patch.PatchScope;
import dev.ozz.core.patch.RemovedBarrier;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pairs of threads of which one passes a place where a patch has removed a barrier. */
final class AimedPairs {
  /** Pairs that share nothing in the barrier's own function wait for those that do. */
  private static final int COST_OF_DISTANCE = 1000;

  private final List<RemovedBarrier> barriers;
  private final Map<RemovedBarrier, Crossings> crossings =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final LeastTested<Entry> waiting = new LeastTested<>();

  record Entry(RemovedBarrier barrier, CallPair pair) {}

  AimedPairs(List<PatchScope> patches) {
    this.barriers = patches.stream().flatMap(patch -> patch.removed().stream()).toList();
  }

  /** Looks through a profiled run. */
  void offer(InOrderRuns.Run run, ProfiledRun profiled, List<ProfiledRun.Candidate> candidates) {
    for (int number = 0; number < barriers.size(); number++) {
      IdentityHashMap<Trace, Boolean> passes = new IdentityHashMap<>();
      for (ProfiledRun.Candidate candidate : candidates) {
        for (int own = 0; own < 2; own++) {
          if (passes.computeIfAbsent(
              candidate.trace(own), barriers.get(number).position()::isPassedBy)) {
            offer(number, run, profiled, candidate, own);
          }
        }
      }
    }
  }

  /** Whether a pair waits that shares memory in the barrier's own function in a new way. */
  boolean hasUntested() {
    return waiting.hasUntested(COST_OF_DISTANCE);
  }

  Optional<Entry> next() {
    return waiting.next();
  }

  void record(RemovedBarrier barrier, Crossings tried) {
    crossings.merge(barrier, tried, Crossings::plus);
  }

  Crossings crossingsOf(RemovedBarrier barrier) {
    return crossings.getOrDefault(barrier, Crossings.NONE);
  }

  private void offer(
      int number,
      InOrderRuns.Run run,
      ProfiledRun profiled,
      ProfiledRun.Candidate candidate,
      int own) {
    RemovedBarrier barrier = barriers.get(number);
    Trace other = candidate.trace(1 - own);
    LongSet shared =
        LongOpenHashSet.toSet(
            candidate.trace(own).conflictsWith(other).stream()
                .mapToLong(Event::site)
                .filter(barrier.where().functionSites()::contains));
    int cost = run.program().size();
    if (shared.isEmpty()) {
      shared = candidate.trace(own).communicationWith(other);
      cost += COST_OF_DISTANCE;
    }
    if (!shared.isEmpty()) {
      int otherCall = (own == 0 ? candidate.second() : candidate.first()).call();
      waiting.offer(
          LeastTested.groupOf(shared)
              + HashCommon.mix(number * 31L + run.syscall(otherCall).name().hashCode()),
          HashCommon.mix(candidate.trace0().stateKey()) + candidate.trace1().stateKey(),
          cost,
          () -> new Entry(barrier, profiled.pairOf(candidate)));
    }
  }
}
