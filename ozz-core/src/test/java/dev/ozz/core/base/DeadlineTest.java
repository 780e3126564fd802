package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private static void assertMissed(Supplier<?> build) {
    assertThatThrownBy(() -> new Deadline(Duration.ofMillis(50)).build(build))
        .isInstanceOfSatisfying(
            OzzException.class, e -> assertThat(e.kind()).isEqualTo(OzzException.Kind.ENVIRONMENT))
        .hasMessageContaining("nothing was tested");
    assertThat(Thread.interrupted()).as("it would pass for Ctrl-C").isFalse();
  }

  @Test
  void stopsABuild() {
    assertMissed(() -> Command.of("sleep", "600").run());
  }

  @Test
  void refusesABuildThatIgnoredIt() {
    assertMissed(
        () -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          return "late";
        });
  }

  @Test
  void leavesAnEarlierResultOrFaultAlone() {
    Deadline deadline = new Deadline(Duration.ofHours(1));

    assertThat(deadline.build(() -> "built")).isEqualTo("built");
    assertThatThrownBy(() -> deadline.build(() -> Integer.parseInt("x")))
        .isInstanceOf(NumberFormatException.class);
    assertThat(deadline.left().orElseThrow()).isLessThan(Duration.ofSeconds(3591));
  }
}
