package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.exec.Executable;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobLimitsTest {
  @Test
  void aProgramFitsUpToItsLastResult() {
    assertThat(Job.fits(new Executable(List.of(), Protocol.MAX_SLOTS))).isTrue();
    assertThat(Job.fits(new Executable(List.of(), Protocol.MAX_SLOTS + 1))).isFalse();
  }
}
