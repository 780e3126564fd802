package dev.ozz.core.recording;

import dev.ozz.core.vm.Stop;
import dev.ozz.syzlang.recorded.RecordedSyscall;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One system call as the guest saw it.
 *
 * @param position where it started, among all stops
 * @param descriptors those that were open when it started
 */
record RecordedCall(
    int position,
    Step.Lineage process,
    RecordedSyscall syscall,
    Stop entry,
    OptionalLong result,
    CallMemory memory,
    Map<Integer, Step.Resource> descriptors) {
  private static final int MOST_ERRNO = 4095;

  RecordedCall returning(long value) {
    return new RecordedCall(
        position, process, syscall, entry, OptionalLong.of(value), memory, descriptors);
  }

  String name() {
    return syscall.name();
  }

  /** 0 past the last. */
  long argument(int index) {
    return index < syscall.roles().size() ? entry.arguments().getLong(index) : 0;
  }

  /** As in {@link Step}. */
  int errno() {
    if (result.isEmpty()) {
      return Step.NEVER_RETURNED;
    }
    long value = result.getAsLong();
    return value < 0 && value >= -MOST_ERRNO ? (int) -value : 0;
  }
}
