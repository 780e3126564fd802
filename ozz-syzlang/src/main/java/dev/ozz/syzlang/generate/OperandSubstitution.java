package dev.ozz.syzlang.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Where the kernel compared an argument with some number, tries that number as the argument. */
public final class OperandSubstitution {
  private static final int SEARCHED_BYTES = 128;
  private static final List<Integer> WIDTHS = List.of(1, 2, 4, 8);

  private record Seen(long number, int width) {}

  private record Change(Place place, Value value) {}

  private final Map<Seen, Set<Long>> others = new HashMap<>();

  private OperandSubstitution(Collection<Comparison> comparisons) {
    for (Comparison comparison : comparisons) {
      note(comparison.right(), comparison.left(), comparison.size());
      if (!comparison.leftIsConstant()) {
        note(comparison.left(), comparison.right(), comparison.size());
      }
    }
  }

  /** Up to {@code limit} programs, each with one value of that call replaced. */
  public static List<Program> candidates(
      Program program, int call, Collection<Comparison> seen, int limit, RandomGenerator random) {
    OperandSubstitution table = new OperandSubstitution(seen);
    List<Change> changes = new ArrayList<>();
    for (Place place : program.calls().get(call).places()) {
      if (place.direction() != Direction.OUT) {
        table.replacements(place.value()).forEach(value -> changes.add(new Change(place, value)));
      }
    }
    Set<Program> programs = new LinkedHashSet<>();
    while (!changes.isEmpty() && programs.size() < limit) {
      Collections.swap(changes, random.nextInt(changes.size()), changes.size() - 1);
      Change change = changes.remove(changes.size() - 1);
      programs.add(Edits.replace(program, call, change.place(), change.value()));
      programs.remove(program);
    }
    return List.copyOf(programs);
  }

  /** An argument may have been widened before it was compared, so narrower forms count too. */
  private void note(long seen, long other, int size) {
    for (int width : WIDTHS) {
      if (width <= size && survives(seen, width, size) && survives(other, width, size)) {
        Storage narrow = Storage.plain(width);
        others
            .computeIfAbsent(new Seen(narrow.cut(seen), width), unused -> new LinkedHashSet<>())
            .add(narrow.cut(other));
      }
    }
  }

  /** Whether a number of {@code size} bytes is its low {@code width} bytes, widened either way. */
  private static boolean survives(long number, int width, int size) {
    Storage wide = Storage.plain(size);
    int spare = Long.SIZE - width * Byte.SIZE;
    long shifted = number << spare;
    return wide.cut(number) == shifted >>> spare || wide.cut(number) == wide.cut(shifted >> spare);
  }

  private Set<Value> replacements(Value value) {
    Set<Value> values = new LinkedHashSet<>();
    if (value instanceof Value.Scalar scalar && isFree(scalar.type())) {
      Storage storage = scalar.type().storage();
      for (long number : numbers(scalar.number(), storage.bytes())) {
        values.add(new Value.Scalar(scalar.type(), storage.cut(number)));
      }
      for (long number : numbers(storage.inMemoryOrder(scalar.number()), storage.bytes())) {
        values.add(new Value.Scalar(scalar.type(), storage.cut(storage.inMemoryOrder(number))));
      }
    } else if (value instanceof Value.Data data && data.type().kind() == BufferType.Kind.BLOB) {
      replaceInside(data, values);
    }
    values.remove(value);
    return values;
  }

  private static boolean isFree(ScalarType type) {
    return type instanceof ScalarType.Length
        || (Integers.varies(type) && !(type instanceof ScalarType.PerProcess));
  }

  /** The kernel may have looked at only the low bytes of an argument; the rest stay. */
  private List<Long> numbers(long old, int bytes) {
    List<Long> numbers = new ArrayList<>();
    for (int width : WIDTHS) {
      long low = Storage.plain(width).cut(old);
      if (width <= bytes) {
        others
            .getOrDefault(new Seen(low, width), Set.of())
            .forEach(n -> numbers.add(old - low + n));
      }
    }
    return numbers;
  }

  private void replaceInside(Value.Data data, Set<Value> values) {
    int searched = (int) Math.min(data.size(), SEARCHED_BYTES);
    byte[] bytes = Arrays.copyOf(data.content().getBytes(ISO_8859_1), searched + Long.BYTES);
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int width : WIDTHS) {
      for (int at = 0; at + width <= searched; at++) {
        Seen seen = new Seen(Storage.plain(width).cut(words.getLong(at)), width);
        for (long number : others.getOrDefault(seen, Set.of())) {
          StringBuilder content = new StringBuilder(data.content());
          content.setLength(Math.max(content.length(), at + width));
          content.replace(at, at + width, Buffers.littleEndian(number, width));
          values.add(new Value.Data(data.type(), content.toString(), data.size()));
        }
      }
    }
  }
}
