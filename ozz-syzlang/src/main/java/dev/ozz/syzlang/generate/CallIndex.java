package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.select.ResourceUse;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The calls that may be generated, by the resources that they take and make. */
final class CallIndex {
  /** A call that takes several kinds of resource ties subsystems together. */
  private static final double JOIN_BONUS = 2;

  /** Calls with their weights, ready for quick picks. */
  static final class Pool {
    private final List<Syscall> calls;
    private final double[] sums;

    Pool(List<Syscall> calls, ToDoubleFunction<Syscall> weight) {
      this.calls = calls;
      this.sums = calls.stream().mapToDouble(weight).toArray();
      Arrays.parallelPrefix(sums, Double::sum);
    }

    Syscall pick(RandomChoices choices) {
      return calls.get(choices.pickBySums(sums));
    }
  }

  private final CallSelection selection;
  private final Pool all;
  private final Map<Resource, Pool> takers = new HashMap<>();
  private final Map<Resource, Pool> exactMakers = new HashMap<>();
  private final Map<Resource, Pool> makers = new HashMap<>();

  CallIndex(CallSelection selection, ToDoubleFunction<Syscall> weight) {
    this.selection = selection;
    List<Syscall> calls =
        selection.calls().stream().filter(call -> !call.is(CallAttribute.NO_GENERATE)).toList();
    if (calls.isEmpty()) {
      throw new SyzlangException(
          "every enabled call is marked no_generate. Enable one that can be generated.");
    }
    all = new Pool(calls, weight);
    group(calls, ResourceUse::inputs)
        .forEach(
            (kind, group) ->
                takers.put(
                    kind, new Pool(group, call -> weight.applyAsDouble(call) * joining(call))));
    group(calls, ResourceUse::outputs)
        .forEach((kind, group) -> exactMakers.put(kind, makerPool(kind, group, weight)));
    group(
            calls,
            use -> use.outputs().stream().flatMap(r -> r.lineage().stream()).distinct().toList())
        .forEach((kind, group) -> makers.put(kind, makerPool(kind, group, weight)));
  }

  private Map<Resource, List<Syscall>> group(
      List<Syscall> calls, Function<ResourceUse, List<Resource>> kinds) {
    Map<Resource, List<Syscall>> groups = new HashMap<>();
    for (Syscall call : calls) {
      for (Resource kind : kinds.apply(selection.use(call))) {
        groups.computeIfAbsent(kind, unused -> new ArrayList<>()).add(call);
      }
    }
    return groups;
  }

  private double joining(Syscall call) {
    return selection.use(call).required().size() > 1 ? JOIN_BONUS : 1;
  }

  /** Makers that need little come first, and those that need what they make come last. */
  private Pool makerPool(Resource kind, List<Syscall> calls, ToDoubleFunction<Syscall> weight) {
    return new Pool(
        calls,
        call -> {
          List<Resource> required = selection.use(call).required();
          boolean circular = required.stream().anyMatch(kind::equals);
          return weight.applyAsDouble(call) / (circular ? 30 : 1 + 2 * required.size());
        });
  }

  Pool all() {
    return all;
  }

  /** The calls that take exactly this kind. */
  @Nullable Pool takers(Resource kind) {
    return takers.get(kind);
  }

  /** A call that makes this kind or a more specific one; null if there is none. */
  @Nullable Syscall maker(Resource kind, RandomChoices choices) {
    Pool pool = exactMakers.get(kind);
    if (pool == null || choices.percent(60)) {
      pool = makers.get(kind);
    }
    return pool == null ? null : pool.pick(choices);
  }
}
