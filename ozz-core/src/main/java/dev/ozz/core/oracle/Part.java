package dev.ozz.core.oracle;

import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.UserMemory;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

/**
 * What a program saw of one call, or of one shared mapping, in one run.
 *
 * @param words the call's output, or the mapping's contents
 */
record Part(Wait waited, long value, int errno, IntList words) {
  /** How long a call stayed out, from the shortest. */
  enum Wait {
    RETURNS,
    UNTIL_LATER_CALL,
    /** Or until its timeout, which may or may not have come before the program's end. */
    FOR_GOOD,
    /** It did not run, was killed, or was still busy. */
    NO_ANSWER
  }

  static Part of(CallResult call) {
    if (call.sleep() != CallResult.Sleep.NONE) {
      return new Part(Wait.FOR_GOOD, 0, 0, IntList.of());
    }
    IntList words = new IntArrayList();
    call.outputs().forEach(range -> words.addAll(range.words()));
    return switch (call.status()) {
      case NOT_RUN, UNFINISHED -> new Part(Wait.NO_ANSWER, 0, 0, IntList.of());
      case BLOCKED -> new Part(Wait.UNTIL_LATER_CALL, call.value(), call.errno(), words);
      case FINISHED -> new Part(Wait.RETURNS, call.value(), call.errno(), words);
    };
  }

  static Part of(UserMemory mapping) {
    return new Part(Wait.RETURNS, 0, 0, mapping.words());
  }

  boolean returned() {
    return waited == Wait.RETURNS || waited == Wait.UNTIL_LATER_CALL;
  }

  boolean slept() {
    return waited == Wait.UNTIL_LATER_CALL || waited == Wait.FOR_GOOD;
  }

  boolean sleptLongerThan(Part other) {
    return slept() && waited.compareTo(other.waited) > 0;
  }

  boolean hasResultOf(Part other) {
    return returned() == other.returned()
        && value == other.value
        && errno == other.errno
        && words.size() == other.words.size();
  }

  String result() {
    if (!returned()) {
      return slept() ? "sleeps" : "does not return";
    }
    return errno == 0 ? "returns " + value : "fails with errno " + errno;
  }
}
