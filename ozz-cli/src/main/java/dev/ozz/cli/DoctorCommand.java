package dev.ozz.cli;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.core.base.Distribution;
import dev.ozz.core.base.SystemPackage;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.Tools;
import dev.ozz.core.build.Toolchain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** {@code ozz doctor}. */
@Command(
    name = "doctor",
    description = "Check that this machine has what ozz needs. Exit 3 if it does not.")
final class DoctorCommand extends OzzCommand {
  private static final long ROOM_FOR_A_KERNEL = 4L << 30;

  /** Needed only to work on ozz itself. */
  private static final Set<String> UNCHECKED_USES = Set.of("checkout", "tests");

  /** What the user can do without the packages of each use that is optional. */
  private static final Map<String, String> ALTERNATIVES =
      Map.of(
          "source",
          "or ozz downloads the source",
          "download",
          "needed only where the system has no source of Linux or QEMU",
          "patches",
          "needed only for patches",
          "qemu",
          "or use --scheduler guest");

  /** A warning does not stop every use of ozz. */
  record Check(String name, String status, String detail) {
    static Check of(String name, boolean good, boolean essential, String detail) {
      return new Check(name, good ? "ok" : essential ? "missing" : "warning", detail);
    }
  }

  /** {@code install} has a command for each distribution. */
  record Diagnosis(boolean ok, List<Check> checks, Map<String, String> install) {}

  @Override
  public Integer call() {
    Toolchain toolchain = Toolchain.standard();
    boolean ownLlvm = !toolchain.equals(Toolchain.DEBIAN);
    List<SystemPackage> packages =
        SystemPackage.all().stream()
            .filter(needed -> !UNCHECKED_USES.contains(needed.use()))
            .filter(needed -> !(ownLlvm && needed.use().equals("llvm")))
            .toList();
    List<Check> checks = new ArrayList<>(List.of(machine()));
    checks.addAll(cacheChecks());
    packages.forEach(needed -> checks.add(check(needed)));
    if (ownLlvm) {
      Stream.of("clang", "clang++", "ld.lld", "llvm-config", "llvm-ar", "llvm-symbolizer")
          .map(toolchain::name)
          .forEach(
              tool -> checks.add(Check.of(tool, Tools.find(tool).isPresent(), true, "OZZ_LLVM")));
    }
    Diagnosis diagnosis =
        new Diagnosis(
            checks.stream().noneMatch(check -> check.status().equals("missing")),
            checks,
            installCommands(packages.stream().filter(needed -> !needed.installed()).toList()));
    if (json()) {
      printJson(diagnosis);
    } else {
      print(diagnosis);
    }
    return diagnosis.ok() ? ExitCode.OK : ExitCode.ENVIRONMENT;
  }

  private static Check machine() {
    String system = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    boolean supported = system.toLowerCase(Locale.ROOT).equals("linux amd64");
    int cores = Runtime.getRuntime().availableProcessors();
    return Check.of(
        "machine",
        supported,
        true,
        system + (supported ? ", " + cores + " cores" : ": ozz needs Linux on x86-64"));
  }

  private List<Check> cacheChecks() {
    Path root = cache().root();
    Path existing = root;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    boolean usable = Files.isDirectory(existing) && Files.isWritable(existing);
    long free = existing.toFile().getUsableSpace();
    boolean roomy = free >= ROOM_FOR_A_KERNEL;
    return List.of(
        Check.of(
            "cache",
            usable,
            true,
            root + (usable ? "" : ": set XDG_CACHE_HOME to a writable folder")),
        Check.of(
            "free space",
            roomy,
            false,
            Units.size(free)
                + (roomy ? "" : ": a build may need " + Units.size(ROOM_FOR_A_KERNEL))));
  }

  private static Check check(SystemPackage needed) {
    boolean installed = needed.installed();
    String alternative = ALTERNATIVES.get(needed.use());
    String name =
        Distribution.ofHost()
            .map(host -> host.nameOf(needed))
            .filter(known -> !known.equals("-"))
            .orElse("");
    return Check.of(
        needed.probe(),
        installed,
        alternative == null,
        (name + (installed || alternative == null ? "" : " (" + alternative + ")")).strip());
  }

  private static Map<String, String> installCommands(List<SystemPackage> missing) {
    Map<String, String> commands = new TreeMap<>();
    for (Distribution system : Distribution.values()) {
      system.installCommand(missing).ifPresent(command -> commands.put(system.title(), command));
    }
    return commands;
  }

  private void print(Diagnosis diagnosis) {
    for (Check check : diagnosis.checks()) {
      out()
          .printf(
              "%-8s %-38s %s%n",
              check.status(), Text.line(check.name()), Text.line(check.detail()));
    }
    out().println();
    Distribution.ofHost()
        .map(host -> diagnosis.install().get(host.title()))
        .ifPresent(command -> out().println("Run: " + command));
    if (diagnosis.ok()) {
      out().println("This machine can run ozz.");
    } else {
      out().println("ozz cannot run yet. OZZ_LLVM names an LLVM other than Debian's, if need be.");
    }
  }
}
