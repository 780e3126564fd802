package dev.ozz.core.vm;

import java.util.List;
import java.util.Map;

/**
 * The result of a job. A kernel crash is a result; a fault of ozz or QEMU is an exception.
 *
 * @param calls one for each call of the program, by its index there
 * @param slots the result slots that calls filled
 * @param mappings the start of each shared mapping at the end; only from a job with a pair
 * @param console what the kernel printed during the job; empty if it survived
 */
public record JobResult(
    Ending ending,
    List<CallResult> calls,
    Map<Integer, Long> slots,
    List<UserMemory> mappings,
    TestReport test,
    String console) {

  /** How the guest came out of a job. */
  public enum Ending {
    SURVIVED,
    /** The kernel panicked, which every report makes it do, or the machine reset. */
    CRASHED,
    /** The guest stopped answering. */
    HUNG
  }

  public JobResult {
    calls = List.copyOf(calls);
    slots = Map.copyOf(slots);
  }

  public boolean survived() {
    return ending == Ending.SURVIVED;
  }
}
