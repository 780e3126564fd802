package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackgroundBuildTest {
  @Test
  void aKernelThatFailsStopsTheBuildOfQemu(@TempDir Path cache) {
    OzzException failure = OzzException.badInput("no kernel");

    assertThatThrownBy(
            () ->
                BackgroundBuild.during(
                    new Cache(cache),
                    Progress.SILENT,
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);

    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(one -> one.getName().contains("qemu-build"));
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
  }
}
