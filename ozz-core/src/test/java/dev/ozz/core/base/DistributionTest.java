package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DistributionTest {
  @Test
  void aDerivedSystemCountsAsItsNearestParent() {
    assertThat(Distribution.named("linuxmint ubuntu debian")).contains(Distribution.UBUNTU);
    assertThat(Distribution.named("debian ")).contains(Distribution.DEBIAN);
    assertThat(Distribution.named("arch ")).isEmpty();
  }

  @Test
  void aPackageThatTheSystemLacksIsNotNamed() {
    SystemPackage source = new SystemPackage("/a", "only-debian", "-", "-", "source");
    SystemPackage compiler = new SystemPackage("g++", "g++", "g++", "gcc-c++", "kernel");
    assertThat(Distribution.FEDORA.installCommand(List.of(source, compiler)))
        .contains("sudo dnf install gcc-c++");
    assertThat(Distribution.UBUNTU.installCommand(List.of(source))).isEmpty();
  }
}
