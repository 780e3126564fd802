package dev.ozz.syzlang.type;

import dev.ozz.syzlang.exec.MemoryWrite.Format;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The built-in types of a pointer's target that is flattened to bytes and resources. */
public final class AnyTypes {
  /** One piece of a flattened target. */
  public static final UnionType PIECE = piece();

  /** A whole flattened target. */
  public static final ArrayType PIECES = new ArrayType(PIECE, Bounds.ANY);

  private static final int MOST_OPTIONS_OF_A_SIMPLE_UNION = 5;

  private AnyTypes() {}

  /** Whether the target of this pointer may be written in flattened form. */
  public static boolean allowedFor(PointerType pointer) {
    boolean complex = false;
    Set<Type> seen = new HashSet<>();
    Deque<Type> pending = new ArrayDeque<>(List.of(pointer.target()));
    while (!pending.isEmpty()) {
      Type type = pending.pop();
      if (cannotFlatten(type)) {
        return false;
      }
      if (type instanceof ArrayType array) {
        pending.push(array.element());
      } else if (type instanceof CompositeType composite && seen.add(composite)) {
        complex |=
            type.isVariable()
                && (type instanceof StructType
                    || composite.fields().size() > MOST_OPTIONS_OF_A_SIMPLE_UNION);
        composite.fields().forEach(field -> pending.push(field.type()));
      }
    }
    return complex && pointer.direction() == Direction.IN;
  }

  private static boolean cannotFlatten(Type type) {
    if (type instanceof BufferType buffer) {
      return buffer.kind() == BufferType.Kind.FILENAME
          || buffer.kind() == BufferType.Kind.GLOB
          || buffer.kind() == BufferType.Kind.IMAGE;
    }
    return type instanceof PointerType
        || (type instanceof StructType struct && struct.attributes().overlay() >= 0);
  }

  private static UnionType piece() {
    UnionType union = new UnionType("ANYUNION", "built in");
    union.define(
        List.of(
            new Field("ANYBLOB", BufferType.blob(BufferType.Kind.BLOB, Bounds.ANY)),
            resource("ANYRES8", Storage.plain(1)),
            resource("ANYRES16", Storage.plain(2)),
            resource("ANYRES32", Storage.plain(4)),
            resource("ANYRES64", Storage.plain(8)),
            resource("ANYRESDEC", new Storage(8, Format.DECIMAL, 0)),
            resource("ANYRESHEX", new Storage(8, Format.HEX, 0)),
            resource("ANYRESOCT", new Storage(8, Format.OCTAL, 0))),
        true,
        0);
    return union;
  }

  private static Field resource(String name, Storage storage) {
    Resource resource = new Resource(name, storage, List.of(-1L, 0L));
    return new Field(name, new ScalarType.Handle(storage, resource, true));
  }
}
