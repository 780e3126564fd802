package dev.ozz.core.selfcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.QemuGuests;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("kernel")
class SelfCheckTest {
  private static final Kernel KERNEL =
      new KernelBuilder(Cache.standard(), Progress.SILENT).build(KernelSpec.smoke());

  @TempDir private Path folder;

  private static QemuGuests guests(Scheduler scheduler, List<BarrierOverride> dropped) {
    GuestOptions options = new GuestOptions(scheduler, GuestOptions.Accel.TCG, 1, 0);
    return QemuGuests.open(KERNEL, dropped, options, Cache.standard(), Progress.SILENT);
  }

  private void check(QemuGuests guests) {
    SelfCheck.require(KERNEL, () -> guests, new Cache(folder), Progress.SILENT);
  }

  @ParameterizedTest
  @EnumSource
  void aGoodKernelIsCheckedOnce(Scheduler scheduler) {
    check(guests(scheduler, List.of()));
    assertThat(new Cache(folder).has("self-check", KERNEL.identity())).isTrue();
    SelfCheck.require(
        KERNEL,
        () -> {
          throw new AssertionError("checked again");
        },
        new Cache(folder),
        Progress.SILENT);
  }

  @Test
  void namesThePrimitivesThatTheRuntimeMisses() {
    Set<String> lost = Set.of("check_smp_wmb", "check_atomic_xchg_acquire");
    List<BarrierOverride> dropped =
        KERNEL.sites().stream()
            .filter(site -> site.frames().stream().anyMatch(f -> lost.contains(f.function())))
            .map(site -> new BarrierOverride(site.id(), BarrierOverride.Change.DROP))
            .toList();

    assertThatThrownBy(() -> check(guests(Scheduler.QEMU, dropped)))
        .isInstanceOfSatisfying(
            OzzException.class, e -> assertThat(e.kind()).isEqualTo(OzzException.Kind.ENVIRONMENT))
        .hasMessageContaining("smp_wmb shows as [], not [barrier:wmb]")
        .hasMessageContaining("atomic_xchg_acquire shows as [rmw:once], not [rmw:acquire]")
        .hasMessageNotContaining("smp_rmb");
    assertThat(new Cache(folder).has("self-check", KERNEL.identity())).isFalse();
  }
}
