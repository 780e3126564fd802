package dev.ozz.core.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.vm.Accelerator;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.QemuGuests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcceleratorTrialTest {
  @Test
  void aCandidateMustBeRightAndFaster() {
    assertThat(new AcceleratorTrial.Result("", 2, 1).objection()).isEmpty();
    assertThat(new AcceleratorTrial.Result("", 1, 1).objection())
        .get()
        .asString()
        .contains("TCG ran 1");
    assertThat(new AcceleratorTrial.Result("wrong", 2, 1).objection()).contains("wrong");
  }

  @Test
  @Tag("kernel")
  void thePathsThatKvmTakesFindTheBugAndTheResultIsKept(@TempDir Path folder) {
    Kernel kernel = new KernelBuilder(Cache.standard(), Progress.SILENT).build(KernelSpec.smoke());
    GuestOptions options =
        new GuestOptions(GuestOptions.Scheduler.QEMU, GuestOptions.Accel.TCG, 1, 0);
    List<Kernel> opened = new ArrayList<>();
    AcceleratorTrial trial =
        new AcceleratorTrial(
            kernel,
            one -> {
              opened.add(one);
              return QemuGuests.open(one, List.of(), options, Cache.standard(), Progress.SILENT);
            },
            Accelerator.THREADED_TCG);
    AcceleratorTrial.Result result = trial.result(new Cache(folder), Progress.SILENT);
    System.out.println(result);
    assertThat(result.fault()).isEmpty();
    assertThat(result.rate()).isPositive();
    assertThat(result.rateOfTcg()).isPositive();

    opened.clear();
    assertThat(trial.result(new Cache(folder), Progress.SILENT)).isEqualTo(result);
    assertThat(opened).containsOnly(kernel);
  }
}
