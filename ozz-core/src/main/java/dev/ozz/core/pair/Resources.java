package dev.ozz.core.pair;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which calls of a program pass results to which. */
public final class Resources {
  private Resources() {}

  /** The slots that {@code first} fills and a later call, up to {@code last}, reads. */
  static Set<Integer> passed(Executable program, int first, int last) {
    int end = Math.min(last + 1, program.calls().size());
    if (first + 1 >= end) {
      return Set.of();
    }
    Set<Integer> made = made(program.calls().get(first));
    return program.calls().subList(first + 1, end).stream()
        .flatMap(call -> used(call).stream())
        .filter(made::contains)
        .collect(Collectors.toSet());
  }

  /** {@code call}, and the calls whose results it needs, directly or not. */
  public static BitSet neededBy(Executable program, int call) {
    BitSet needed = new BitSet();
    needed.set(call);
    Set<Integer> wanted = new HashSet<>(used(program.calls().get(call)));
    for (int i = call - 1; i >= 0; i--) {
      ExecutableCall earlier = program.calls().get(i);
      if (!Collections.disjoint(made(earlier), wanted)) {
        needed.set(i);
        wanted.addAll(used(earlier));
      }
    }
    return needed;
  }

  private static Set<Integer> made(ExecutableCall call) {
    return Stream.concat(
            Stream.of(call.resultSlot()),
            call.reads().stream().map(ExecutableCall.ResultRead::slot))
        .filter(slot -> slot != ExecutableCall.NO_SLOT)
        .collect(Collectors.toSet());
  }

  private static List<Integer> used(ExecutableCall call) {
    Stream<Operand> stored =
        call.writes().stream()
            .filter(MemoryWrite.Scalar.class::isInstance)
            .map(write -> ((MemoryWrite.Scalar) write).value());
    return Stream.concat(call.arguments().stream(), stored)
        .filter(Operand.Result.class::isInstance)
        .map(operand -> ((Operand.Result) operand).slot())
        .toList();
  }
}
