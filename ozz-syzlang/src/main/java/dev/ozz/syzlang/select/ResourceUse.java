package dev.ozz.syzlang.select;

import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Syscall;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The resources that a call takes and makes, each in the order of its arguments.
 *
 * @param required the inputs that it cannot do without
 */
public record ResourceUse(List<Resource> inputs, List<Resource> required, List<Resource> outputs) {
  private record Visit(Type type, Direction direction, boolean optional) {}

  /** Looks through all that the call's arguments can hold. */
  static ResourceUse of(Syscall call) {
    Set<Resource> inputs = new LinkedHashSet<>();
    Set<Resource> required = new LinkedHashSet<>();
    Set<Resource> outputs = new LinkedHashSet<>();
    if (call.result() != null) {
      outputs.add(call.result());
    }
    Set<Visit> seen = new HashSet<>();
    Deque<Visit> pending = new ArrayDeque<>();
    call.arguments().forEach(field -> pending.add(new Visit(field.type(), Direction.IN, false)));
    while (!pending.isEmpty()) {
      Visit visit = pending.remove();
      if (visit.type() instanceof ScalarType.Handle handle) {
        if (visit.direction() != Direction.IN) {
          outputs.add(handle.resource());
        }
        if (visit.direction() != Direction.OUT) {
          inputs.add(handle.resource());
          if (!visit.optional() && !handle.optional()) {
            required.add(handle.resource());
          }
        }
      } else if (!(visit.type() instanceof CompositeType) || seen.add(visit)) {
        descend(visit, pending);
      }
    }
    return new ResourceUse(List.copyOf(inputs), List.copyOf(required), List.copyOf(outputs));
  }

  private static void descend(Visit visit, Deque<Visit> pending) {
    if (visit.type() instanceof PointerType pointer) {
      boolean optional = visit.optional() || pointer.optional();
      pending.add(new Visit(pointer.target(), pointer.direction(), optional));
    } else if (visit.type() instanceof ArrayType array) {
      pending.add(new Visit(array.element(), visit.direction(), visit.optional()));
    } else if (visit.type() instanceof CompositeType composite) {
      boolean avoidable = composite instanceof UnionType && composite.fields().size() > 1;
      for (Field field : composite.fields()) {
        Direction direction = field.directionWithin(visit.direction());
        pending.add(new Visit(field.type(), direction, visit.optional() || avoidable));
      }
    }
  }
}
