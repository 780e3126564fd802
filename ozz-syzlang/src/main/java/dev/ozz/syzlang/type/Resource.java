package dev.ozz.syzlang.type;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kind of value that one call makes and another takes. Compared by identity. */
public final class Resource {
  private final String name;
  private final @Nullable Resource parent;
  private final Storage storage;
  private final List<Long> declaredValues;

  /** A resource that is based on an integer type. */
  public Resource(String name, Storage storage, List<Long> values) {
    this.name = name;
    this.parent = null;
    this.storage = storage;
    this.declaredValues = List.copyOf(values);
  }

  /** A more specific kind of {@code parent}. */
  public Resource(String name, Resource parent, List<Long> values) {
    this.name = name;
    this.parent = parent;
    this.storage = parent.storage;
    this.declaredValues = Stream.concat(parent.declaredValues.stream(), values.stream()).toList();
  }

  public String name() {
    return name;
  }

  public @Nullable Resource parent() {
    return parent;
  }

  public Storage storage() {
    return storage;
  }

  /** Values that need no call to make them. The first is the default. */
  public List<Long> specialValues() {
    return declaredValues.isEmpty() ? List.of(0L) : declaredValues;
  }

  /** Whether this is {@code wanted} or a more specific kind of it. */
  public boolean fits(Resource wanted) {
    return this == wanted || (parent != null && parent.fits(wanted));
  }

  /** This kind and then its ancestors, the most specific first. */
  public List<Resource> lineage() {
    List<Resource> kinds = new ArrayList<>();
    for (Resource kind = this; kind != null; kind = kind.parent) {
      kinds.add(kind);
    }
    return kinds;
  }

  @Override
  public String toString() {
    return name;
  }
}
