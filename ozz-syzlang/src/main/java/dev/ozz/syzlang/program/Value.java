package dev.ozz.syzlang.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.type.AnyTypes;
import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructLayout;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import dev.ozz.syzlang.type.VmaType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An argument, or a part of one. Values never change, so programs share them freely. */
public sealed interface Value {
  Type type();

  /** Bytes in memory. */
  default long size() {
    return type().size();
  }

  /** The values directly inside this one; for a pointer, its target. */
  default List<Value> parts() {
    return List.of();
  }

  /** The same value around other parts. */
  default Value withParts(List<Value> parts) {
    return this;
  }

  /** An integer that is no resource. */
  record Scalar(ScalarType type, long number) implements Value {}

  /** An earlier result, divided and then added to. */
  record Use(Variable variable, long divisor, long addend) {}

  /**
   * A resource: the result that it uses, or else a literal.
   *
   * @param defines receives what the call leaves here
   */
  record Handle(ScalarType.Handle type, long literal, @Nullable Use use, @Nullable Variable defines)
      implements Value {
    /** The same place, holding the default in place of a result. */
    public Handle unbound() {
      return new Handle(type, type.defaultValue(), null, defines);
    }
  }

  /** A pointer to {@code offset} in the data area. */
  record Pointer(PointerType type, long offset, Value target) implements Value {
    /** The offset of a target that {@link DataArea} has yet to find room for. */
    public static final long UNPLACED = -1;

    /** Whether the target is flattened to {@code ANY} pieces. */
    public boolean isFlattened() {
      return target.type().equals(AnyTypes.PIECES);
    }

    @Override
    public List<Value> parts() {
      return List.of(target);
    }

    @Override
    public Value withParts(List<Value> parts) {
      return new Pointer(type, offset, parts.get(0));
    }
  }

  /** NULL (index 0), or one of a few bad addresses, for a pointer or a {@code vma}. */
  record SpecialPointer(Type type, int index) implements Value {
    public static final List<Long> ADDRESSES =
        List.of(0L, -1L, 0x9999999999999999L, 0xffffffff81000000L, 0xffffffffff600000L);
  }

  /** Whole pages of the data area. */
  record Pages(VmaType type, long offset, long bytes) implements Value {}

  /**
   * Bytes, one to a character, which zeros fill up to {@code size}. An output buffer has no
   * content.
   */
  record Data(BufferType type, String content, long size) implements Value {
    /** Cuts or pads the content to {@code size}, or to the type's size if that is fixed. */
    public Data {
      size = type.isVariable() ? size : type.size();
      int end = (int) Math.min(content.length(), size);
      while (end > 0 && content.charAt(end - 1) == 0) {
        end--;
      }
      content = content.substring(0, end);
    }

    public Data(BufferType type, String content) {
      this(type, content, content.length());
    }

    /** The content with its zeros. */
    public byte[] bytes() {
      return Arrays.copyOf(content.getBytes(ISO_8859_1), (int) size);
    }
  }

  /** A struct's fields, without padding. */
  record Struct(StructType type, List<Value> parts) implements Value {
    public Struct {
      parts = List.copyOf(parts);
    }

    public StructLayout layout() {
      return type.layout(index -> parts.get(index).size());
    }

    @Override
    public long size() {
      return layout().size();
    }

    @Override
    public Value withParts(List<Value> parts) {
      return new Struct(type, parts);
    }
  }

  /** An array's elements. */
  record Array(ArrayType type, List<Value> parts) implements Value {
    public Array {
      parts = List.copyOf(parts);
    }

    /** The bytes that the first {@code count} elements take. */
    public long offset(int count) {
      if (!type.element().isVariable()) {
        return count * type.element().size();
      }
      long bytes = 0;
      for (int i = 0; i < count; i++) {
        bytes += parts.get(i).size();
      }
      return bytes;
    }

    @Override
    public long size() {
      return offset(parts.size());
    }

    @Override
    public Value withParts(List<Value> parts) {
      return new Array(type, parts);
    }
  }

  /**
   * A union's chosen option.
   *
   * @param settled false for a default that still has to be fitted to its union's conditions
   */
  record Choice(UnionType type, int index, Value value, boolean settled) implements Value {
    public Field option() {
      return type.fields().get(index);
    }

    @Override
    public long size() {
      return type.isVariable() ? value.size() : type.size();
    }

    @Override
    public List<Value> parts() {
      return List.of(value);
    }

    @Override
    public Value withParts(List<Value> parts) {
      return new Choice(type, index, parts.get(0), settled);
    }
  }
}
