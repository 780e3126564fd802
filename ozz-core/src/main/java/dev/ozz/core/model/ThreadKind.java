package dev.ozz.core.model;

import java.util.Locale;

/** What a thread of a test is: a system call, or a kind of deferred work. */
public enum ThreadKind {
  CALL("call", "made"),
  WORK("work item", "queued"),
  TIMER("timer", "armed"),
  RCU("RCU callback", "queued"),
  SOFTIRQ("softirq", "raised"),
  TASK_WORK("task work", "queued"),
  KTHREAD("kernel thread", "woken"),
  IRQ("interrupt handler", "triggered");

  private final String noun;
  private final String caused;

  ThreadKind(String noun, String caused) {
    this.noun = noun;
    this.caused = caused;
  }

  public String noun() {
    return noun;
  }

  /** What a call has done to bring it about, as in "queued by". */
  public String caused() {
    return caused;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
