package dev.ozz.core.model;

import org.jspecify.annotations.Nullable;

/**
 * A thread of a test.
 *
 * @param call an index into the program. The one past its last call is the teardown, which closes
 *     the program's files.
 * @param piece null if the thread is the call itself, and otherwise what the call causes
 */
public record TestThread(int call, @Nullable Piece piece) {
  public static TestThread ofCall(int call) {
    return new TestThread(call, null);
  }

  public boolean isDeferred() {
    return piece != null;
  }

  public TestThread withCall(int other) {
    return new TestThread(other, piece);
  }

  /** Whether this can be thread 0 of a test in which {@code second} is thread 1. */
  public boolean canPrecede(TestThread second) {
    return call >= 0
        && (call < second.call || (call == second.call && second.isDeferred() && !equals(second)));
  }
}
