package dev.ozz.syzlang.type;

import dev.ozz.syzlang.SyzlangException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Measures structs and unions once all are defined, and refuses those that have no end. */
public final class TypeGraph {
  /** How deep the smallest value of a type may be. */
  public static final int MAX_DEPTH = 64;

  /** How many parts the smallest value of a type may have. */
  public static final int MAX_PARTS = 1 << 20;

  /** The shape of a type's smallest value, taking the largest option of each union. */
  private record Extent(long parts, int depth) {}

  private static final Extent LEAF = new Extent(1, 1);

  private final Map<CompositeType, Extent> measured = new HashMap<>();
  private final Set<CompositeType> open = new HashSet<>();

  private TypeGraph() {}

  /** Fixes the alignment and size of these types, which must include all that they refer to. */
  public static TypeGraph measure(List<? extends CompositeType> types) {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int i = types.size() - 1; i >= 0; i--) {
        changed |= types.get(i).realign();
      }
    }
    TypeGraph graph = new TypeGraph();
    types.forEach(graph::measureComposite);
    types.forEach(type -> graph.checkLimits(type.fields(), type.origin()));
    return graph;
  }

  /** Checks the targets and elements of these fields, which a smallest value may leave out. */
  public void checkLimits(List<Field> fields, String origin) {
    for (Field field : fields) {
      for (Type type = field.type(); type != null; type = inner(type)) {
        if (extent(type).parts() > MAX_PARTS) {
          throw new SyzlangException(
              "%s: %s has over %d parts. Shorten its arrays."
                  .formatted(origin, field.name(), MAX_PARTS));
        }
      }
    }
  }

  private static @Nullable Type inner(Type type) {
    if (type instanceof PointerType pointer) {
      return pointer.target();
    }
    return type instanceof ArrayType array ? array.element() : null;
  }

  private Extent extent(Type type) {
    if (type instanceof CompositeType composite) {
      return measureComposite(composite);
    }
    if (type instanceof PointerType pointer && !pointer.optional()) {
      return repeated(extent(pointer.target()), 1);
    }
    if (type instanceof ArrayType array && array.count().min() > 0) {
      return repeated(extent(array.element()), array.count().min());
    }
    return LEAF;
  }

  private static Extent repeated(Extent element, long count) {
    long parts = Math.min(element.parts(), MAX_PARTS) * Math.min(count, MAX_PARTS);
    return new Extent(Math.min(parts, MAX_PARTS) + 1, element.depth() + 1);
  }

  private Extent measureComposite(CompositeType type) {
    Extent known = measured.get(type);
    if (known != null) {
      return known;
    }
    if (!open.add(type)) {
      throw refusal(type, "contains itself. Go through an opt pointer or an array of any length");
    }
    long parts = 0;
    int depth = open.size() > MAX_DEPTH ? MAX_DEPTH : 0;
    for (int i = 0; i < type.fields().size() && depth < MAX_DEPTH; i++) {
      Extent field = extent(type.fields().get(i).type());
      parts = type instanceof UnionType ? Math.max(parts, field.parts()) : parts + field.parts();
      depth = Math.max(depth, field.depth());
    }
    if (depth >= MAX_DEPTH) {
      throw refusal(type, "is nested over " + MAX_DEPTH + " deep. Flatten it");
    }
    if (parts > MAX_PARTS) {
      throw refusal(type, "has over " + MAX_PARTS + " parts. Shorten its arrays");
    }
    type.measure();
    open.remove(type);
    Extent extent = new Extent(parts + 1, depth + 1);
    measured.put(type, extent);
    return extent;
  }

  private static SyzlangException refusal(CompositeType type, String problem) {
    return new SyzlangException(type.origin() + ": " + type.name() + " " + problem + ".");
  }
}
