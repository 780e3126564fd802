package dev.ozz.core.model;

/**
 * One piece of the deferred work that a call causes.
 *
 * @param name of its function
 * @param occurrence among the call's pieces with that function, from 1
 * @param elsewhere whether it is bound to another CPU than the call
 */
public record Piece(ThreadKind kind, String name, int occurrence, boolean elsewhere) {
  /** Whether the kernel may be free to run it on any CPU. */
  public boolean runsInATask() {
    return kind == ThreadKind.WORK || kind == ThreadKind.KTHREAD;
  }
}
