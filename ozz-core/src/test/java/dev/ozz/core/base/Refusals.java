package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

public final class Refusals {
  private Refusals() {}

  public static void assertBadInput(ThrowingCallable job, String... words) {
    assertThatThrownBy(job)
        .hasMessageContainingAll(words)
        .hasFieldOrPropertyWithValue("kind", OzzException.Kind.BAD_INPUT);
  }
}
