package dev.ozz.core.recording;

import dev.ozz.syzlang.recorded.RecordedSyscall.Role;
import dev.ozz.syzlang.type.Direction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Works out the arguments of one call from the memory that the kernel touched. */
final class ArgumentReader {
  private static final int MAX_DEPTH = 4;
  private static final int MAX_OBJECTS = 256;
  private static final long MAX_BYTES = 64 << 10;

  /** What a structure is taken to have if the kernel did not read it. */
  private static final long USUAL_BYTES = 64;

  /** The kernel may skip some fields of a structure. */
  private static final long MAX_GAP = 32;

  /**
   * A static program lies so low that a size or a short name may look like one of its addresses.
   */
  private static final long UNMISTAKABLE_ADDRESS = 1L << 40;

  private static final int IOCTL_SIZE_SHIFT = 16;
  private static final int IOCTL_SIZE_MASK = 0x3fff;

  /** In the memory of any other call, a small number is only a number. */
  private static final Set<String> PASS_DESCRIPTORS =
      Omissions.names(
          "bpf io_submit io_uring_register ioctl poll ppoll sendmmsg sendmsg setsockopt");

  private final RecordedCall call;
  private final CallMemory memory;
  private final AddressSpace space;
  private final Map<Long, Step.Resource> ids;
  private final Map<Long, Step.Made> made;
  private final Set<Long> starts = new HashSet<>();
  private final Set<Long> visited = new HashSet<>();

  /**
   * @param ids the results that are no descriptors, by their values
   * @param made the results that the call left in memory, by their addresses
   */
  ArgumentReader(
      RecordedCall call,
      AddressSpace space,
      Map<Long, Step.Resource> ids,
      Map<Long, Step.Made> made) {
    this.call = call;
    this.memory = call.memory();
    this.space = space;
    this.ids = ids;
    this.made = made;
  }

  List<Step.Part> read() {
    List<Role> roles = call.syscall().roles();
    IntStream.range(0, roles.size())
        .filter(i -> roles.get(i).mayPoint())
        .forEach(i -> starts.add(call.argument(i)));
    return IntStream.range(0, roles.size()).mapToObj(i -> argument(i, roles.get(i))).toList();
  }

  private Step.Part argument(int index, Role role) {
    long value = call.argument(index);
    Step.Resource resource = resourceFor(value, role);
    if (resource != null) {
      return new Step.Use(resource, Long.BYTES);
    }
    if (!role.mayPoint() || !(space.holds(value) || memory.wasTouched(value))) {
      return new Step.Constant(value);
    }
    long next = call.argument(index + 1);
    if (role == Role.PAGES) {
      return value == AddressSpace.pageOf(value)
          ? new Step.Pages(value, Math.max(1, Math.min(next, Omissions.LARGEST_MAPPING)))
          : new Step.Pointer(value, 0, List.of());
    }
    long declared = role.isData() || role == Role.SIZED ? next : 0;
    if (call.name().equals("ioctl")) {
      declared = call.argument(1) >> IOCTL_SIZE_SHIFT & IOCTL_SIZE_MASK;
    }
    return object(value, role, declared, 1);
  }

  private Step.@Nullable Resource resourceFor(long value, Role role) {
    Step.Resource descriptor = call.descriptors().get((int) value);
    return switch (role) {
      case DESCRIPTOR -> descriptor;
      case PROCESS -> ids.get(value);
      case ANY -> value == (int) value && descriptor != null ? descriptor : distinctiveId(value);
      case INTEGER -> distinctiveId(value);
      default -> null;
    };
  }

  private Step.@Nullable Resource distinctiveId(long value) {
    return StepFinder.isDistinctive(value) ? ids.get(value) : null;
  }

  private Step.Pointer object(long address, Role role, long declared, int depth) {
    if (!visited.add(address)) {
      return new Step.Pointer(address, 0, List.of());
    }
    long size =
        role == Role.STRING
            ? memory.string(address).length() + 1L
            : sizeAt(address, role, declared);
    Direction direction = directionOf(address, size, role);
    List<Step.Part> parts = new ArrayList<>();
    long plain = address;
    for (long at = address; at < address + size && !role.isData() && role != Role.STRING; at++) {
      Step.Part part = at < plain ? null : special(at, address + size - at, direction, depth);
      if (part != null) {
        addBytes(parts, plain, at, direction);
        parts.add(part);
        plain = at + sizeOf(part);
      }
    }
    addBytes(parts, plain, address + size, direction);
    return new Step.Pointer(address, size, parts);
  }

  private static int sizeOf(Step.Part part) {
    if (part instanceof Step.Use use) {
      return use.size();
    }
    return part instanceof Step.Made result ? result.size() : Long.BYTES;
  }

  private void addBytes(List<Step.Part> parts, long from, long to, Direction direction) {
    if (from < to) {
      parts.add(new Step.Bytes(direction, memory.bytes(from, to - from)));
    }
  }

  /** As far as the kernel went, or as far as it may go when the schedule is another. */
  private long sizeAt(long address, Role role, long declared) {
    long stated = Math.min(Math.max(declared, 0), MAX_BYTES);
    if (role.isData()) {
      return stated;
    }
    long touched = 0;
    long guessed = 0;
    for (long size = 0;
        size < MAX_BYTES && size < Math.max(touched + MAX_GAP, USUAL_BYTES);
        size++) {
      if (size > 0 && starts.contains(address + size)) {
        break;
      }
      guessed = Math.min(size + 1, USUAL_BYTES);
      touched = memory.wasTouched(address + size) ? size + 1 : touched;
    }
    return Math.max(touched, touched == 0 && stated == 0 ? guessed : stated);
  }

  private Direction directionOf(long address, long size, Role role) {
    boolean read = LongStream.range(address, address + size).anyMatch(memory::wasRead);
    boolean written = LongStream.range(address, address + size).anyMatch(memory::wasWritten);
    if (role == Role.DATA_OUT || (written && !read)) {
      return Direction.OUT;
    }
    boolean onlyRead =
        read || role == Role.STRING || role == Role.DATA_IN || role == Role.READ_ONLY;
    return onlyRead && !written ? Direction.IN : Direction.INOUT;
  }

  /** A result or a pointer that starts here, if there is one. */
  private Step.@Nullable Part special(long at, long room, Direction direction, int depth) {
    Step.Made result = made.get(at);
    if (result != null && result.size() <= room) {
      return result;
    }
    if (direction == Direction.OUT) {
      return null;
    }
    if (at % Long.BYTES == 0 && room >= Long.BYTES && isPointer(at, depth)) {
      long target = memory.before(at, Long.BYTES);
      starts.add(target);
      return object(target, Role.MEMORY, lengthAfter(at), depth + 1);
    }
    if (at % Integer.BYTES != 0 || room < Integer.BYTES) {
      return null;
    }
    long value = memory.before(at, Integer.BYTES);
    Step.Resource resource =
        PASS_DESCRIPTORS.contains(call.name()) && value != call.argument(0) && !isLength(at, depth)
            ? call.descriptors().get((int) value)
            : null;
    resource = resource == null ? distinctiveId(value) : resource;
    return resource == null ? null : new Step.Use(resource, Integer.BYTES);
  }

  private boolean isLength(long at, int depth) {
    return at % Long.BYTES == 0 && isPointer(at - Long.BYTES, depth);
  }

  /** A word that leads to what the kernel touched, or an address with a length after it. */
  private boolean isPointer(long at, int depth) {
    long target = memory.before(at, Long.BYTES);
    return depth < MAX_DEPTH
        && visited.size() < MAX_OBJECTS
        && (memory.wasTouched(target)
            || (space.holds(target)
                && (lengthAfter(at) > 0
                    || (memory.wasRead(at) && target >= UNMISTAKABLE_ADDRESS))));
  }

  private long lengthAfter(long pointer) {
    long length = memory.before(pointer + Long.BYTES, Long.BYTES);
    return length > 0 && length <= MAX_BYTES ? length : 0;
  }
}
