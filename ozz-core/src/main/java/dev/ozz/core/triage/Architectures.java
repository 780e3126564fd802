package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.report.Architecture;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which processors can make the reordering of a finding. */
final class Architectures {
  private Architectures() {}

  /** {@code plan} is the test that crosses the gap. */
  static List<Architecture> of(Gap gap, Plan plan) {
    Set<Architecture> able = EnumSet.copyOf(Architecture.WEAKLY_ORDERED);
    if (gap.kind() != ReorderKind.STORE_LOAD) {
      return List.copyOf(able);
    }
    List<Event> span =
        Stream.of(List.of(gap.earlier()), gap.between(), List.of(gap.later()))
            .flatMap(List::stream)
            .toList();
    // x86 and s390 buffer stores, and nothing else. Each atomic, and so each lock, drains that
    // buffer.
    if (span.stream().noneMatch(Gap::isAtomic) && plan.requestsOf(1 - gap.thread()).isEmpty()) {
      able.addAll(List.of(Architecture.S390, Architecture.X86));
    }
    // On arm64, an acquire never passes an earlier release.
    if (span.stream()
        .dropWhile(one -> one.kind() != Event.Kind.STORE || one.order() != Event.Order.RELEASE)
        .anyMatch(one -> one.reads() && one.order() == Event.Order.ACQUIRE)) {
      able.remove(Architecture.ARM64);
    }
    return List.copyOf(able);
  }
}
