package dev.ozz.core.oracle;

import dev.ozz.core.vm.JobResult;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * All that a program saw in one run.
 *
 * @param parts each call by its index, and then each shared mapping by its address
 */
record Outcome(Map<Long, Part> parts) {
  private static final Part ABSENT = new Part(Part.Wait.NO_ANSWER, 0, 0, IntList.of());

  static Outcome of(JobResult result) {
    Map<Long, Part> parts = new LinkedHashMap<>();
    result.calls().forEach(call -> parts.put((long) parts.size(), Part.of(call)));
    result.mappings().forEach(mapping -> parts.putIfAbsent(mapping.address(), Part.of(mapping)));
    return new Outcome(parts);
  }

  Part get(long key) {
    return parts.getOrDefault(key, ABSENT);
  }

  /** Whether each call that returned in both runs succeeded in both, or failed alike. */
  boolean failsLike(Outcome other) {
    return parts.entrySet().stream()
        .allMatch(
            one -> {
              Part theirs = other.get(one.getKey());
              return !one.getValue().returned()
                  || !theirs.returned()
                  || one.getValue().errno() == theirs.errno();
            });
  }

  boolean sleepsLongerThan(Outcome other) {
    return parts.entrySet().stream()
        .anyMatch(one -> one.getValue().sleptLongerThan(other.get(one.getKey())));
  }
}
