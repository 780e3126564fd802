package dev.ozz.core.probe;

import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Syscall;
import dev.ozz.syzlang.type.Type;
import java.util.List;
import java.util.stream.LongStream;

/** The values that a description allows its arguments. An empty list means that it does not say. */
record Arguments(Syscall call) {
  private static final int MOST_VALUES = 64;

  List<String> strings(int index) {
    return type(index) instanceof PointerType pointer
            && pointer.target() instanceof BufferType buffer
            && buffer.isEnumerated()
        ? buffer.values().stream().map(value -> value.split("\0", 2)[0]).toList()
        : List.of();
  }

  List<Long> numbers(int index) {
    Type type = type(index);
    if (type instanceof ScalarType.Constant constant) {
      return List.of(constant.value());
    } else if (type instanceof ScalarType.Flags flags) {
      return flags.members();
    } else if (type instanceof ScalarType.PerProcess own) {
      return span(own.start(), own.count() - 1);
    } else if (type instanceof ScalarType.Range range) {
      return span(range.low(), range.high() - range.low());
    }
    return List.of();
  }

  private static List<Long> span(long first, long more) {
    return more < 0 || more >= MOST_VALUES
        ? List.of()
        : LongStream.rangeClosed(0, more).map(step -> first + step).boxed().toList();
  }

  private Type type(int index) {
    return index < call.arguments().size() ? call.arguments().get(index).type() : BufferType.VOID;
  }
}
