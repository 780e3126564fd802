package dev.ozz.syzlang.select;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.recorded.RecordedCalls;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The calls that a run may make: those asked for whose inputs some usable call can make. */
public final class CallSelection {
  private final Descriptions descriptions;
  private final CallFilter filter;
  private final Map<Syscall, ResourceUse> uses = new LinkedHashMap<>();
  private final Map<Syscall, String> excluded = new LinkedHashMap<>();
  private final Map<Resource, Syscall> exampleMakers = new HashMap<>();
  private final List<Syscall> calls;

  private CallSelection(Descriptions descriptions, CallFilter filter) {
    this.descriptions = descriptions;
    this.filter = filter;
    for (Syscall call : descriptions.calls()) {
      if (filter.whyUnwanted(call).isEmpty()) {
        filter
            .whyImpossible(call)
            .ifPresentOrElse(
                reason -> excluded.put(call, reason), () -> uses.put(call, ResourceUse.of(call)));
      }
    }
    excludeStarved();
    calls = List.copyOf(uses.keySet());
  }

  /** Refuses a pattern that matches nothing, and a filter that leaves nothing usable. */
  public static CallSelection of(Descriptions descriptions, CallFilter filter) {
    filter.checkPatterns(descriptions);
    CallSelection selection = new CallSelection(descriptions, filter);
    if (selection.calls.isEmpty()) {
      throw new SyzlangException(
          selection.excluded.entrySet().stream()
              .findFirst()
              .map(entry -> "no enabled call can run. " + explain(entry.getKey(), entry.getValue()))
              .orElse("no call of " + descriptions.origin() + " is left. Enable some."));
    }
    return selection;
  }

  /** The same, less the calls that the kernel cannot make and those that then lack an input. */
  public CallSelection without(Map<Syscall, String> reasons) {
    return of(descriptions, filter.withUnsupported(reasons));
  }

  private void excludeStarved() {
    Set<Resource> available = new HashSet<>();
    List<Syscall> waiting = new ArrayList<>(uses.keySet());
    int before;
    do {
      before = waiting.size();
      List<Syscall> still = new ArrayList<>();
      for (Syscall call : waiting) {
        if (available.containsAll(use(call).required())) {
          use(call).outputs().forEach(output -> available.addAll(output.lineage()));
        } else {
          still.add(call);
        }
      }
      waiting = still;
    } while (waiting.size() < before);
    if (!waiting.isEmpty()) {
      findExampleMakers();
    }
    for (Syscall call : waiting) {
      Resource lacking =
          use(call).required().stream()
              .filter(r -> !available.contains(r))
              .findFirst()
              .orElseThrow();
      excluded.put(call, starvation(lacking));
      uses.remove(call);
    }
  }

  /** For each resource, the maker that a user can enable with the least trouble. */
  private void findExampleMakers() {
    Map<Resource, Integer> leastTrouble = new HashMap<>();
    for (Syscall call : descriptions.calls()) {
      ResourceUse use = uses.containsKey(call) ? use(call) : ResourceUse.of(call);
      boolean usual = filter.whyImpossible(call).isEmpty() && !call.is(CallAttribute.AUTOMATIC);
      for (Resource output : use.outputs()) {
        int trouble = (usual ? 0 : 1000) + 100 * use.required().size();
        for (Resource kind : output.lineage()) {
          if (trouble < leastTrouble.getOrDefault(kind, Integer.MAX_VALUE)) {
            leastTrouble.put(kind, trouble);
            exampleMakers.put(kind, call);
          }
          trouble++;
        }
      }
    }
  }

  private String starvation(Resource resource) {
    Syscall maker = exampleMakers.get(resource);
    String need = "it needs the resource " + resource;
    if (maker == null) {
      return need + ", which no described call makes";
    }
    String advice =
        filter
            .whyImpossible(maker)
            .map(reason -> maker + " would, but " + reason)
            .orElse(
                filter.whyUnwanted(maker).isPresent()
                    ? "enable a call that does, such as " + maker
                    : maker + " would, but it lacks an input too");
    return need + ", which no usable call makes; " + advice;
  }

  private static String explain(Syscall call, String reason) {
    return call + " is off because " + reason + ".";
  }

  public Descriptions descriptions() {
    return descriptions;
  }

  /** The usable calls, in the order of their descriptions. */
  public List<Syscall> calls() {
    return calls;
  }

  /** Whether the call is usable. A recorded one is unless it was disabled. */
  public boolean contains(Syscall call) {
    return uses.containsKey(call) || (RecordedCalls.include(call) && !filter.disables(call));
  }

  /** What a usable call takes and makes. */
  public ResourceUse use(Syscall call) {
    return requireNonNull(uses.get(call));
  }

  /** The calls that were asked for but are not usable, each with the reason. */
  public Map<Syscall, String> excluded() {
    return Collections.unmodifiableMap(excluded);
  }

  /** Names the first call of a program that is not usable, and says why. */
  public Optional<String> whyNotRunnable(Program program) {
    return program.calls().stream()
        .map(Call::syscall)
        .filter(call -> !contains(call))
        .findFirst()
        .map(
            call ->
                explain(
                    call,
                    filter
                        .whyUnwanted(call)
                        .orElseGet(
                            () -> excluded.getOrDefault(call, "it is from other descriptions"))));
  }
}
