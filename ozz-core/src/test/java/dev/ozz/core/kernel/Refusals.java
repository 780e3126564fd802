package dev.ozz.core.kernel;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
  private Refusals() {}

  static void assertBadInput(ThrowingCallable job, String... words) {
    assertThatThrownBy(job)
        .hasMessageContainingAll(words)
        .hasFieldOrPropertyWithValue("kind", OzzException.Kind.BAD_INPUT);
  }
}
