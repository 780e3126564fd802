package dev.ozz.cli;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelModule;
import dev.ozz.core.qemu.PatchedQemu;
import dev.ozz.core.qemu.QemuBuilder;
import dev.ozz.core.testbed.Target;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ozz kernel}. */
@Command(
    name = "kernel",
    description = "Build kernels ahead of time.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {KernelCommand.Build.class, KernelCommand.Qemu.class})
final class KernelCommand {
  record Built(
      String version,
      String identity,
      Path vmlinux,
      Path initramfs,
      Path config,
      List<Path> modules,
      int sites,
      int droppedSites) {}

  @Command(name = "build", description = "Build a kernel, and all that its guests need.")
  static final class Build extends OzzCommand {
    @Mixin private KernelOptions options;

    @Override
    public Integer call() {
      Target target = options.open(cache(), progress());
      Kernel kernel = target.kernel();
      Built built =
          new Built(
              kernel.version(),
              kernel.identity(),
              kernel.vmlinux(),
              kernel.initramfs(),
              kernel.config(),
              kernel.modules().stream().map(KernelModule::object).toList(),
              kernel.sites().size(),
              target.dropped().size());
      if (json()) {
        printJson(built);
      } else {
        print(built);
      }
      return ExitCode.OK;
    }

    private void print(Built built) {
      row("version", built.version());
      row("identity", built.identity());
      row("vmlinux", built.vmlinux());
      row("initramfs", built.initramfs());
      row("config", built.config());
      built.modules().forEach(module -> row("module", module));
      row("sites", built.sites() + " (" + built.droppedSites() + " dropped)");
    }

    private void row(String name, Object value) {
      out().printf("%-10s %s%n", name, Text.line(value.toString()));
    }
  }

  @Command(name = "qemu", description = "Build only the patched QEMU, which serves every kernel.")
  static final class Qemu extends OzzCommand {
    @Override
    public Integer call() {
      PatchedQemu qemu = new QemuBuilder(cache(), progress()).build();
      if (json()) {
        printJson(qemu);
      } else {
        out().println(Text.line(qemu.binary().toString()));
      }
      return ExitCode.OK;
    }
  }
}
