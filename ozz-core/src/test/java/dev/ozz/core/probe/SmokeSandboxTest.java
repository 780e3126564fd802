package dev.ozz.core.probe;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The sandbox and the probe, on a kernel that lacks most of what they could use. */
@Tag("kernel")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ParameterizedClass
@EnumSource(GuestOptions.Scheduler.class)
class SmokeSandboxTest {
  private static final Descriptions OWN = DescriptionLoader.load(Lab.FILES.resolve("descriptions"));

  @Parameter GuestOptions.Scheduler scheduler;
  private Guest guest;

  @BeforeParameterizedClassInvocation
  void boot() {
    guest = Lab.boot(Lab.kernel("smoke"), scheduler);
  }

  @AfterParameterizedClassInvocation
  void stop() {
    guest.close();
  }

  private Map<String, String> probe(Descriptions descriptions) {
    CallSelection all =
        CallSelection.of(descriptions, new CallFilter(List.of(), List.of(), Calls.pseudoCalls()));
    return all.without(KernelProbe.unsupported(all.calls(), guest)).excluded().entrySet().stream()
        .collect(toMap(off -> off.getKey().name(), Map.Entry::getValue));
  }

  @Test
  void programsGoAsTheirCommentsSayEveryTime() throws IOException {
    for (Path file : Lab.filesIn(Lab.FILES.resolve("sandbox"))) {
      for (int run = 0; run < 2; run++) {
        assertThat(Lab.surprises(Lab.parse(file, OWN), guest)).as("%s", file).isEmpty();
      }
    }
  }

  @Test
  void theProbeTurnsOffJustWhatCannotWork() {
    Map<String, String> off = probe(OWN);
    assertThat(off.remove("close$absent")).contains("fd_absent", "/dev/absent");
    assertThat(off)
        .isEqualTo(
            Map.of(
                "socket", "the kernel has no system call socket",
                "open$absent", "the guest has no file /dev/absent",
                "syz_open_dev$absent", "the guest has no file /dev/absent0, nor the 2 like it",
                "mount$absent", "the kernel has no file system absentfs",
                "syz_emit_ethernet", "the kernel lacks what syz_emit_ethernet uses",
                "syz_usb_connect", "the kernel lacks what syz_usb_connect uses",
                "syz_emit_vhci", "the executor does not implement syz_emit_vhci"));
  }

  /** Which is why {@code ozz fuzz} need not probe for them. */
  @Test
  void theSmokePresetHasAllThatItsDescriptionsNeed() {
    assertThat(probe(DescriptionLoader.embedded())).isEmpty();
  }
}
