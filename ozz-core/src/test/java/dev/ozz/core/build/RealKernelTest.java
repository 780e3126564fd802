package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Progress;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.kconfig.KbuildGuards;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.cpio.CpioArchiveInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("kernel")
class RealKernelTest {
  private static KernelPlan plan;
  private static Kernel kernel;

  @BeforeAll
  static void build() {
    plan = new KernelBuilder(Cache.standard(), Progress.SILENT).plan(KernelSpec.smoke());
    kernel = plan.build();
  }

  private static List<Site> dropped(Kernel in, String place) {
    DroppedBarriers barriers = DroppedBarriers.parse(List.of(place));
    barriers.checkAgainst(in);
    return barriers.resolve(in::sites).stream()
        .map(drop -> in.sites().find(drop.site()).orElseThrow())
        .toList();
  }

  @Test
  void dropsTheReleaseAndNotTheLocksAroundIt() {
    assertThat(kernel.version()).startsWith("6.12.");
    assertThat(dropped(kernel, "kernel/watch_queue.c:post_one_notification"))
        .map(site -> kernel.line(site.written().file(), site.written().line()).orElseThrow())
        .allMatch(line -> line.matches(".*smp_(store_release|load_acquire).*"))
        .anyMatch(line -> line.contains("smp_store_release(&pipe->head"));
  }

  @Test
  void theMakefilesAreReadAsMakeReadsThem() {
    ConfigFile config = ConfigFile.read(kernel.config());
    KbuildGuards guards = new KbuildGuards(kernel, symbol -> config.value(symbol).equals("y"));
    assertThat(kernel.sites().files()).filteredOn(f -> !guards.missing(f).isEmpty()).isEmpty();
    assertBadInput(
        () -> plan.focusOn(List.of("net/tls/tls_main.c")), "CONFIG_NET=y and CONFIG_TLS=y");
    assertBadInput(() -> plan.focusOn(List.of("fs/ext4")), "CONFIG_EXT4_FS=y");
  }

  /** Only configures: building it would take hours. */
  @Test
  void adaptsDebiansWholeConfig() {
    Path packed = Path.of("/usr/src/linux-config-6.12/config.amd64_none_amd64.xz");
    assumeTrue(Files.exists(packed), "linux-config-6.12 is not installed");
    Path config = Path.of("target", "debian.config");
    AtomicFiles.write(config, Command.of("xz", "-dc", packed.toString()).outputBytes());
    List<String> notes = new ArrayList<>();
    new KernelBuilder(Cache.standard(), TinyLinux.noting(notes))
        .plan(new KernelSpec(null, "smoke", List.of(config), List.of(), List.of(), List.of()))
        .focusOn(List.of("net/rds/tcp.c"));
    assertThat(String.join("\n", notes))
        .contains(" KASAN=y", " MODULE_SIG=n", " DEBUG_INFO_BTF=n", " RDS RDS_TCP")
        .doesNotContain("EXT4_FS");
  }

  @Test
  void addsModulesWithoutTouchingTheirFolder(@TempDir Path dir) throws IOException {
    Path folder = dir.resolve("my driver");
    String head = "#include <linux/module.h>\nMODULE_LICENSE(\"GPL\");\nvoid publish(int *p);\n";
    AtomicFiles.write(folder.resolve("Kbuild"), "obj-m += a-user.o provider.o\n");
    AtomicFiles.write(
        folder.resolve("provider.c"),
        head + "void publish(int *p) { smp_store_release(p, 1); }\nEXPORT_SYMBOL(publish);\n");
    AtomicFiles.write(
        folder.resolve("a-user.c"), head + "void *user = publish;\nchar *at = \"at \" __FILE__;\n");

    Kernel derived = kernel.withModules(List.of(folder));

    assertThat(FileTrees.files(folder)).hasSize(3);
    assertThat(derived.vmlinux()).isEqualTo(kernel.vmlinux());
    assertThat(derived.identity()).isNotEqualTo(kernel.identity());
    assertThat(dropped(derived, "provider.c:publish")).hasSize(1);
    assertThat(derived.moduleObject("a_user").orElseThrow())
        .content(StandardCharsets.ISO_8859_1)
        .contains("at a-user.c");
    assertThat(contents(derived.initramfs()))
        .containsSubsequence(
            "dev/console", "init", "modules/000-provider.ko", "modules/001-a_user.ko");

    AtomicFiles.write(folder.resolve("a-user.c"), "not C\n");
    assertBadInput(() -> kernel.withModules(List.of(folder)), "a-user.c:1", "my driver");
  }

  private static List<String> contents(Path archive) throws IOException {
    List<String> names = new ArrayList<>();
    try (CpioArchiveInputStream in = new CpioArchiveInputStream(Files.newInputStream(archive))) {
      in.forEach(entry -> names.add(entry.getName()));
    }
    return names;
  }
}
