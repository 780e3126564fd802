package dev.ozz.core.recording;

import dev.ozz.core.vm.Stop;
import dev.ozz.syzlang.recorded.RecordedCalls;
import dev.ozz.syzlang.recorded.RecordedSyscall;
import dev.ozz.syzlang.type.Direction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns the stops of all threads and processes into one sequence of calls, as one process could
 * make them. A descriptor is closed when its last holder closes it.
 */
final class StepFinder {
  private static final long SMALLEST_DISTINCTIVE = 1 << 20;
  private static final int FIRST_DESCRIPTOR = 3;
  private static final int ENOENT = 2;
  private static final int LONGEST_OUTPUT = 256;
  private static final long MAP_FIXED_NOREPLACE = 0x100000;

  /** Where a mapping that failed is taken to lie. */
  private static final long UNUSED_ADDRESS = 1L << 44;

  private static final Set<String> GIVE_PROCESS = Set.of("getpid", "gettid");
  private static final Set<String> GIVE_KEY = Set.of("add_key", "keyctl", "request_key");
  private static final Set<String> REPLACE_DESCRIPTOR = Set.of("dup2", "dup3");

  private final Tasks tasks;
  private final Omissions omissions;
  private final AddressSpace space = new AddressSpace();
  private final Map<Long, Step.Resource> ids = new HashMap<>();
  private final Map<Integer, RecordedCall> open = new LinkedHashMap<>();
  private final NavigableMap<Integer, Step> steps = new TreeMap<>();
  private final StringBuilder output = new StringBuilder();
  private final Set<String> missingDevices = new TreeSet<>();
  private int position;

  StepFinder(List<Stop> stops, Omissions omissions) {
    this.tasks = new Tasks(stops);
    this.omissions = omissions;
    stops.forEach(this::take);
    List.copyOf(open.keySet()).forEach(task -> finish(task, null));
  }

  /** Whether a number is so large that it is no accident if a later call has it too. */
  static boolean isDistinctive(long value) {
    return value >= SMALLEST_DISTINCTIVE && Long.bitCount(value) > 1;
  }

  /** In the order in which they started. */
  List<Step> steps() {
    Set<Integer> needed =
        steps.values().stream().flatMapToInt(Step::makers).boxed().collect(Collectors.toSet());
    return steps.values().stream()
        .filter(step -> !GIVE_PROCESS.contains(step.baseName()) || needed.contains(step.position()))
        .toList();
  }

  /** What the program wrote to its standard output and error. */
  String output() {
    return output.toString();
  }

  /** The paths under /dev that it could not open. */
  Set<String> missingDevices() {
    return missingDevices;
  }

  private void take(Stop stop) {
    position++;
    for (Stop.Range range : stop.touched()) {
      open.values().stream()
          .filter(call -> call.entry().thread() == range.thread())
          .forEach(call -> call.memory().add(range));
    }
    switch (stop.kind()) {
      case EXECUTED -> stop.ranges().forEach(maps -> space.addMaps(maps.bytes()));
      case ENTERED, ENTERED_DIRECTLY -> enter(stop);
      case RETURNED -> finish(stop.task(), stop);
      case STORED -> stop.ranges().forEach(range -> store(stop, range));
      case NEW_THREAD, NEW_PROCESS -> tasks.of((int) stop.value());
      case ENDED -> {
        finish(stop.task(), null);
        tasks.end(stop.task()).forEach(descriptor -> close(stop, descriptor));
      }
      case OUT_OF_CALLS, OUT_OF_TIME, OUT_OF_ROOM -> {}
    }
  }

  private void enter(Stop stop) {
    Tasks.Group process = tasks.of(stop.task());
    RecordedSyscall syscall = RecordedCalls.numbered(stop.value()).orElse(null);
    if (syscall == null) {
      omissions.note("call " + stop.value(), "ozz knows no system call of that number");
    } else if (syscall.name().equals("close")) {
      // At once, since another thread may get the number before this one stops again.
      Step.Resource closed = process.descriptors().remove((int) stop.arguments().getLong(0));
      if (closed != null && !tasks.isHeld(closed)) {
        close(stop, closed);
      }
    } else {
      open.put(
          stop.task(),
          new RecordedCall(
              position,
              process.lineage(),
              syscall,
              stop,
              OptionalLong.empty(),
              new CallMemory(stop.ranges()),
              Map.copyOf(process.descriptors())));
    }
  }

  private void close(Stop stop, Step.Resource descriptor) {
    addOwn(stop, "close$c", List.of(new Step.Use(descriptor, Long.BYTES)), descriptor);
  }

  private void store(Stop stop, Stop.Range range) {
    Step.Part bytes = new Step.Bytes(Direction.IN, range.bytes());
    Step.Part target = new Step.Pointer(range.address(), range.bytes().length(), List.of(bytes));
    space
        .mappingAt(range.address())
        .ifPresent(mapping -> addOwn(stop, RecordedCalls.STORE, List.of(target), mapping));
  }

  private void addOwn(Stop stop, String name, List<Step.Part> arguments, Step.Resource subject) {
    Step.Lineage process = tasks.of(stop.task()).lineage();
    position++;
    steps.put(position, new Step(position, process, name, arguments, null, 0, Set.of(subject)));
  }

  /** {@code exit} is null if the call never returned. */
  private void finish(int task, @Nullable Stop exit) {
    RecordedCall entered = open.remove(task);
    if (entered == null) {
      return;
    }
    RecordedCall call = exit == null ? entered : entered.returning(exit.value());
    boolean omitted = omissions.cover(call, space, ids.keySet());
    BitSet nowOpen = exit == null ? null : BitSet.valueOf(exit.arguments().toLongArray());
    Map<Integer, Step.Resource> descriptors = tasks.of(task).descriptors();
    if (!omitted) {
      addStep(call, descriptors, call.errno() == 0 ? nowOpen : null);
    } else if (Omissions.usesStandardStream(call) && call.name().equals("write")) {
      output.append(
          call.memory().bytes(call.argument(1), Math.min(call.argument(2), LONGEST_OUTPUT)));
    }
    if (call.errno() == 0) {
      noteMemory(call, omitted ? null : new Step.Resource(call.position(), 0));
    }
    if (nowOpen != null) {
      descriptors.keySet().removeIf(number -> !nowOpen.get(number));
    }
  }

  private void noteMemory(RecordedCall call, Step.@Nullable Resource mapping) {
    long address = call.result().orElseThrow();
    switch (call.name()) {
      case "brk" -> space.addHeap(address);
      case "mmap" -> space.map(address, call.argument(1), mapping);
      case "mremap" -> space.map(address, call.argument(2), mapping);
      default -> {}
    }
  }

  /** {@code nowOpen} is null unless the call succeeded. */
  private void addStep(
      RecordedCall call, Map<Integer, Step.Resource> descriptors, @Nullable BitSet nowOpen) {
    Step.Resource own = new Step.Resource(call.position(), 0);
    Map<Long, Step.Made> made = new HashMap<>();
    if (nowOpen != null) {
      bindResult(call, own, descriptors, nowOpen);
      bindInMemory(call, made, descriptors, nowOpen);
    }
    List<Step.Part> arguments = new ArrayList<>(new ArgumentReader(call, space, ids, made).read());
    placeMapping(call, arguments);
    Set<Object> subjects = subjectsOf(call, arguments);
    subjects.add(own);
    steps.put(
        call.position(),
        new Step(
            call.position(),
            call.process(),
            call.syscall().variant(),
            arguments,
            own,
            call.errno(),
            subjects));
    long value = call.result().orElse(0);
    if (GIVE_PROCESS.contains(call.name())
        || (GIVE_KEY.contains(call.name()) && isDistinctive(value))) {
      ids.putIfAbsent(value, own);
    }
  }

  private static void bindResult(
      RecordedCall call,
      Step.Resource own,
      Map<Integer, Step.Resource> descriptors,
      BitSet nowOpen) {
    long value = call.result().orElseThrow();
    if (isNew(value, descriptors, nowOpen) || REPLACE_DESCRIPTOR.contains(call.name())) {
      descriptors.put((int) value, own);
    }
  }

  private void bindInMemory(
      RecordedCall call,
      Map<Long, Step.Made> made,
      Map<Integer, Step.Resource> descriptors,
      BitSet nowOpen) {
    CallMemory memory = call.memory();
    for (long at : memory.writtenIntegers(Integer.BYTES).toArray()) {
      long value = memory.after(at, Integer.BYTES);
      if (isNew(value, descriptors, nowOpen)) {
        Step.Resource resource = new Step.Resource(call.position(), made.size() + 1);
        descriptors.put((int) value, resource);
        made.put(at, new Step.Made(resource, Integer.BYTES));
      }
    }
    // An AIO context is the address of a mapping that the kernel chose.
    if (call.name().equals("io_setup")) {
      Step.Resource resource = new Step.Resource(call.position(), 1);
      ids.put(memory.after(call.argument(1), Long.BYTES), resource);
      made.put(call.argument(1), new Step.Made(resource, Long.BYTES));
    }
  }

  private static boolean isNew(
      long value, Map<Integer, Step.Resource> descriptors, BitSet nowOpen) {
    return value >= FIRST_DESCRIPTOR
        && value < nowOpen.length()
        && nowOpen.get((int) value)
        && !descriptors.containsKey((int) value);
  }

  /** A program's mappings are all fixed, so each is asked for where the kernel put it. */
  private static void placeMapping(RecordedCall call, List<Step.Part> arguments) {
    long address = call.errno() == 0 ? call.result().orElseThrow() : UNUSED_ADDRESS;
    if (call.name().equals("mmap")) {
      arguments.set(0, new Step.Pages(address, Math.max(1, call.argument(1))));
      arguments.set(3, new Step.Constant(call.argument(3) & ~MAP_FIXED_NOREPLACE));
    } else if (call.name().equals("mremap") && address == call.argument(0)) {
      arguments.set(3, new Step.Constant(0));
    } else if (call.name().equals("mremap")) {
      arguments.set(4, new Step.Pages(address, Math.max(1, call.argument(2))));
    }
  }

  private Set<Object> subjectsOf(RecordedCall call, List<Step.Part> arguments) {
    Set<Object> subjects = new HashSet<>();
    for (Step.Part part : Step.partsOf(arguments).toList()) {
      if (part instanceof Step.Use use) {
        subjects.add(use.resource());
      } else if (part instanceof Step.Made made) {
        subjects.add(made.resource());
      } else if (part instanceof Step.Pointer pointer) {
        space.mappingAt(pointer.address()).ifPresent(subjects::add);
      } else if (part instanceof Step.Pages pages && !call.name().equals("mmap")) {
        space.mappingAt(pages.address()).ifPresent(subjects::add);
      }
    }
    if (call.name().startsWith("futex")) {
      subjects.add(call.argument(0));
    }
    for (int i = 0; i < arguments.size(); i++) {
      String path = call.memory().string(call.argument(i));
      if (call.syscall().roles().get(i) != RecordedSyscall.Role.STRING || path.isEmpty()) {
        continue;
      }
      if (path.startsWith("/dev/") && call.errno() == ENOENT) {
        missingDevices.add(path);
      }
      subjects.add(path);
    }
    return subjects;
  }
}
