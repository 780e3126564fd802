package dev.ozz.syzlang.program;

import java.util.Map;
import java.util.function.LongUnaryOperator;

/** Defuses the calls that would stop the guest, silence its console or wreck the executor. */
final class HarmfulCalls {
  private static final long MAP_FIXED = 0x10;
  private static final long MREMAP_MAYMOVE = 1;
  private static final long MREMAP_FIXED = 2;
  private static final long S_IFMT = 0xf000;
  private static final long S_IFCHR = 0x2000;
  private static final long S_IFBLK = 0x6000;
  private static final long S_IFREG = 0x8000;
  private static final long LOOP_MAJOR = 7;
  private static final long DEV_NULL = 0x103;
  private static final long FANOTIFY_PERMISSION_EVENTS = 0x170000;
  private static final long LARGEST_MODULE = 1 << 20;
  private static final long PTRACE_TRACEME = 0;
  private static final int SCHED_POLICY_FIELD = 1;

  /** FIFO, round robin and deadline become normal. */
  private static final Map<Integer, Long> POLICIES = Map.of(1, 0L, 2, 0L, 6, 0L);

  /** Console off, on and level become a question about the log's size. */
  private static final Map<Integer, Long> SYSLOG_ACTIONS = Map.of(6, 9L, 7, 9L, 8, 9L);

  /** ARCH_SET_FS becomes ARCH_SET_GS. */
  private static final Map<Integer, Long> ARCH_REQUESTS = Map.of(0x1002, 0x1001L);

  private static final Map<Integer, Long> IOCTLS =
      Map.of(
          0xc0045877, 0xc0045878L, // FIFREEZE: FITHAW
          0x8004587d, 0xc0045878L, // FS_IOC_SHUTDOWN: FITHAW
          0x3301, 0x3302L, // SNAPSHOT_FREEZE: SNAPSHOT_UNFREEZE
          0x3310, 0x3302L, // SNAPSHOT_POWER_OFF: SNAPSHOT_UNFREEZE
          0x541f, 0x541eL); // TIOCSSERIAL: TIOCGSERIAL

  private HarmfulCalls() {}

  static Call defuse(Call call) {
    return switch (call.syscall().baseName()) {
      case "mmap" -> change(call, 3, flags -> flags | MAP_FIXED);
      case "mremap" ->
          change(call, 3, flags -> (flags & MREMAP_MAYMOVE) == 0 ? flags : flags | MREMAP_FIXED);
      case "mknod" -> deviceNode(call, 1);
      case "mknodat" -> deviceNode(call, 2);
      case "syslog" -> change(call, 0, by(SYSLOG_ACTIONS));
      case "ioctl" -> change(call, 1, by(IOCTLS));
      case "arch_prctl" -> change(call, 0, by(ARCH_REQUESTS));
      case "ptrace" -> change(call, 0, request -> request == PTRACE_TRACEME ? -1 : request);
      case "fanotify_mark" -> change(call, 2, mask -> mask & ~FANOTIFY_PERMISSION_EVENTS);
      case "init_module" -> change(call, 1, size -> Long.remainderUnsigned(size, LARGEST_MODULE));
      case "sched_setattr" -> scheduling(call);
      default -> call;
    };
  }

  /** The kernel reads only the low 32 bits of these numbers. */
  private static LongUnaryOperator by(Map<Integer, Long> replacements) {
    return number -> replacements.getOrDefault((int) number, number);
  }

  private static Call deviceNode(Call call, int modeArgument) {
    int next = modeArgument + 1;
    long device =
        next < call.arguments().size() && call.arguments().get(next) instanceof Value.Scalar scalar
            ? Lowering.numberOf(scalar)
            : 0;
    return change(
        call,
        modeArgument,
        mode -> {
          long kind = mode & S_IFMT;
          boolean harmful =
              (kind == S_IFCHR && device != DEV_NULL)
                  || (kind == S_IFBLK && device >>> Byte.SIZE != LOOP_MAJOR);
          return harmful ? (mode & ~S_IFMT) | S_IFREG : mode;
        });
  }

  private static Call scheduling(Call call) {
    if (call.arguments().size() < 2
        || !(call.arguments().get(1) instanceof Value.Pointer pointer)) {
      return call;
    }
    Place argument = Place.ofArgument(call, 1);
    if (pointer.target() instanceof Value.Struct struct
        && struct.parts().size() > SCHED_POLICY_FIELD) {
      return change(argument.part(0).part(SCHED_POLICY_FIELD), by(POLICIES));
    }
    return argument.replace(new Value.SpecialPointer(pointer.type(), 0));
  }

  private static Call change(Call call, int argument, LongUnaryOperator rule) {
    return argument < call.arguments().size()
        ? change(Place.ofArgument(call, argument), rule)
        : call;
  }

  private static Call change(Place place, LongUnaryOperator rule) {
    if (place.value() instanceof Value.Choice) {
      return change(place.part(0), rule);
    }
    if (!(place.value() instanceof Value.Scalar scalar)) {
      return place.call();
    }
    long number = rule.applyAsLong(scalar.number());
    return number == scalar.number()
        ? place.call()
        : place.replace(new Value.Scalar(scalar.type(), number));
  }
}
