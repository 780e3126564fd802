package dev.ozz.core.probe;

import dev.ozz.core.vm.Guest;
import dev.ozz.syzlang.type.Syscall;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks a booted kernel which calls cannot work on it. A call in doubt stays on. */
public final class KernelProbe {
  private KernelProbe() {}

  /** The calls that cannot work, each with the reason. May leave the guest in any state. */
  public static Map<Syscall, String> unsupported(Collection<Syscall> calls, Guest guest) {
    Map<Syscall, List<Need>> needs = new LinkedHashMap<>();
    calls.forEach(call -> needs.put(call, Needs.of(call)));
    Set<Need> unmet = new LinkedHashSet<>();
    needs.values().forEach(unmet::addAll);

    // The first attempt settles most needs that are met, and spares their other attempts.
    Map<Attempt, Integer> errnos = new HashMap<>();
    strikeMet(unmet, 1, errnos, guest);
    strikeMet(unmet, Long.MAX_VALUE, errnos, guest);

    Map<Syscall, String> reasons = new LinkedHashMap<>();
    needs.forEach(
        (call, own) ->
            own.stream()
                .filter(unmet::contains)
                .findFirst()
                .ifPresent(need -> reasons.put(call, need.absence())));
    return reasons;
  }

  private static void strikeMet(
      Set<Need> needs, long attemptsEach, Map<Attempt, Integer> errnos, Guest guest) {
    List<Attempt> untried =
        needs.stream()
            .flatMap(need -> need.attempts().stream().limit(attemptsEach))
            .filter(attempt -> !errnos.containsKey(attempt))
            .distinct()
            .toList();
    errnos.putAll(Attempts.errnos(untried, guest));
    needs.removeIf(
        need ->
            need.attempts().stream()
                .limit(attemptsEach)
                .anyMatch(attempt -> !need.errnos().contains(errnos.getOrDefault(attempt, 0))));
  }
}
