package dev.ozz.core.recording;

import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recorded call, with the results that it takes and makes. Addresses are still the program's own.
 *
 * @param position where it started, among all stops
 * @param name with its variant
 * @param result null if no later call can take it
 * @param errno 0 if it succeeded, and -1 if it never returned
 * @param subjects the resources, paths and mappings that it works on
 */
record Step(
    int position,
    Lineage process,
    String name,
    List<Part> arguments,
    @Nullable Resource result,
    int errno,
    Set<Object> subjects) {
  static final int NEVER_RETURNED = -1;

  /** A process, by those that forked it. */
  record Lineage(int id, @Nullable Lineage parent) {
    Stream<Lineage> upwards() {
      return Stream.iterate(this, Objects::nonNull, Lineage::parent);
    }
  }

  /** A descriptor, an id or a mapping, by the call that made it. */
  record Resource(int maker, int number) {}

  /** An argument, or a piece of the memory that one points to. */
  sealed interface Part {}

  record Constant(long value) implements Part {}

  record Use(Resource resource, int size) implements Part {}

  record Made(Resource resource, int size) implements Part {}

  record Bytes(Direction direction, String content) implements Part {}

  record Pointer(long address, long size, List<Part> target) implements Part {}

  record Pages(long address, long size) implements Part {}

  /** Its arguments and all that they lead to. */
  Stream<Part> parts() {
    return partsOf(arguments);
  }

  static Stream<Part> partsOf(List<Part> parts) {
    return parts.stream()
        .flatMap(
            part ->
                part instanceof Pointer pointer
                    ? Stream.concat(Stream.of(part), partsOf(pointer.target()))
                    : Stream.of(part));
  }

  /** The positions of the calls whose results it needs. */
  IntStream makers() {
    return subjects.stream()
        .filter(Resource.class::isInstance)
        .mapToInt(subject -> ((Resource) subject).maker())
        .filter(maker -> maker != position);
  }

  String baseName() {
    return Syscall.baseNameOf(name);
  }
}
