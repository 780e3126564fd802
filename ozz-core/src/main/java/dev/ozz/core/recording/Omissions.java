package dev.ozz.core.recording;

import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Stop;
import dev.ozz.syzlang.recorded.RecordedSyscall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which recorded calls are left out of a program, and what the user is to hear of that. */
final class Omissions {
  static final long LARGEST_MAPPING = 4 << 20;

  private static final int ENOSYS = 38;
  private static final int FIRST_RESTART = 512;
  private static final int LAST_RESTART = 514;
  private static final int LAST_STANDARD_STREAM = 2;
  private static final long MAP_ANONYMOUS = 0x20;
  private static final long MAP_SHARED_STACK_OR_NORESERVE = 0x1 | 0x20000 | 0x4000;
  private static final long PR_SET_PDEATHSIG = 1;
  private static final long PR_SET_SECCOMP = 22;
  private static final Set<Long> FATAL_SIGNALS = Set.of(7L, 9L, 11L, 19L);

  /** How the C library runs a program. The executor has threads, memory and waits of its own. */
  private static final Set<String> HOUSEKEEPING =
      names(
          """
          alarm arch_prctl brk clock_getres clock_gettime clock_nanosleep clone clone3 close_range exit
          exit_group fork getcpu getcwd getegid geteuid getgid getpgrp getppid getrandom getrlimit
          getrusage gettimeofday getuid nanosleep pause prlimit64 restart_syscall rseq
          rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sched_getaffinity
          sched_setaffinity sched_yield set_robust_list set_tid_address setpgid setrlimit setsid
          sigaltstack sysinfo time times uname vfork wait4 waitid
          """);

  /** An allocator makes these too, on memory that is not carried over. */
  private static final Set<String> ON_PAGES = names("madvise mprotect mremap munmap");

  private static final Set<String> STOP_THE_EXECUTOR =
      names("execve execveat ptrace reboot seccomp shmat shmdt");
  private static final Set<String> SIGNALLING =
      names("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo");

  /** For each reason, how often each call was left out for it. */
  private final Map<String, Map<String, Integer>> counts = new TreeMap<>();

  static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  /** Whether to leave the call out. {@code ids} are the results of {@code getpid} and its like. */
  boolean cover(RecordedCall call, AddressSpace space, Set<Long> ids) {
    if (isHousekeeping(call, space)) {
      return true;
    }
    Optional<String> reason = reasonAgainst(call, ids);
    reason.ifPresent(why -> note(call.name(), why));
    return reason.isPresent();
  }

  void note(String call, String reason) {
    counts.computeIfAbsent(reason, unused -> new TreeMap<>()).merge(call, 1, Integer::sum);
  }

  /** A sentence for each reason. */
  Stream<String> describe() {
    return counts.entrySet().stream()
        .map(one -> "left out %s: %s".formatted(listOf(one.getValue()), one.getKey()));
  }

  static String listOf(Map<String, Integer> counts) {
    return counts.entrySet().stream()
        .map(
            one ->
                one.getKey() + (one.getValue() > 1 ? " (%d times)".formatted(one.getValue()) : ""))
        .collect(Collectors.joining(", "));
  }

  static boolean usesStandardStream(RecordedCall call) {
    return takesUnknownDescriptor(call) && (int) call.argument(0) <= LAST_STANDARD_STREAM;
  }

  /** The executor's own descriptors, such as the TAP device's, are there in every test. */
  private static boolean takesUnknownDescriptor(RecordedCall call) {
    int first = (int) call.argument(0);
    return call.syscall().roles().indexOf(RecordedSyscall.Role.DESCRIPTOR) == 0
        && first >= 0
        && first < Calls.PROGRAM_DESCRIPTORS
        && !call.descriptors().containsKey(first);
  }

  private static boolean isHousekeeping(RecordedCall call, AddressSpace space) {
    if (HOUSEKEEPING.contains(call.name())
        || usesStandardStream(call)
        || (call.errno() >= FIRST_RESTART && call.errno() <= LAST_RESTART)) {
      return true;
    }
    return switch (call.name()) {
      case "futex" -> call.entry().kind() != Stop.Kind.ENTERED_DIRECTLY;
      case "readlink" -> call.memory().string(call.argument(0)).equals("/proc/self/exe");
      case "readlinkat" -> call.memory().string(call.argument(1)).equals("/proc/self/exe");
      case "prctl" -> call.argument(0) == PR_SET_PDEATHSIG;
      case "mmap" -> isPlainMemory(call);
      default -> ON_PAGES.contains(call.name()) && space.mappingAt(call.argument(0)).isEmpty();
    };
  }

  /** Stacks, arenas, guard pages and what processes share are there in the data area anyway. */
  private static boolean isPlainMemory(RecordedCall call) {
    long flags = call.argument(3);
    return (flags & MAP_ANONYMOUS) != 0
        && ((flags & MAP_SHARED_STACK_OR_NORESERVE) != 0
            || call.argument(2) == 0
            || isTooLarge(call.argument(1)));
  }

  private static boolean isTooLarge(long size) {
    return Long.compareUnsigned(size, LARGEST_MAPPING) > 0;
  }

  private static Optional<String> reasonAgainst(RecordedCall call, Set<Long> ids) {
    List<RecordedSyscall.Role> roles = call.syscall().roles();
    String reason = null;
    if (call.errno() == ENOSYS) {
      reason = "this kernel lacks that; try --preset full, or --config";
    } else if (STOP_THE_EXECUTOR.contains(call.name())
        || (call.name().equals("prctl") && call.argument(0) == PR_SET_SECCOMP)) {
      reason = "the executor could not go on after that";
    } else if (call.errno() == 0 && takesUnknownDescriptor(call)) {
      reason = "the call that made the descriptor is left out";
    } else if (IntStream.range(0, roles.size())
        .filter(i -> roles.get(i) == RecordedSyscall.Role.PROCESS)
        .anyMatch(i -> (int) call.argument(i) > 0 && !ids.contains(call.argument(i)))) {
      reason = "a test has no other process to name";
    } else if (SIGNALLING.contains(call.name())
        && ((int) call.argument(0) <= 0
            || FATAL_SIGNALS.contains(
                call.argument(roles.indexOf(RecordedSyscall.Role.INTEGER))))) {
      reason = "that signal would end the executor";
    } else if (roles.indexOf(RecordedSyscall.Role.PAGES) == 0
        && (isTooLarge(call.argument(1))
            || (call.name().equals("mremap") && isTooLarge(call.argument(2))))) {
      reason = "a mapping may have at most %d MiB".formatted(LARGEST_MAPPING >> 20);
    }
    return Optional.ofNullable(reason);
  }
}
