package dev.ozz.core.qemu;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A patched source and its objects. A build that was killed goes on where it stopped. */
final class BuildTree {
  static final String COMPILER = "qemu-cc";
  private static final String BINARY = "qemu-system-x86_64";
  private static final String DEVICES = "CONFIG_MICROVM=y\n";
  private static final List<String> OPTIONS =
      List.of(
          "--target-list=x86_64-softmmu",
          "--without-default-features",
          "--without-default-devices",
          "--with-devices-x86_64=ozz",
          "--with-git-submodules=ignore",
          "--meson=meson",
          "--enable-tcg",
          "--enable-kvm",
          "--enable-seccomp",
          "--enable-fdt=system",
          "--enable-trace-backends=nop",
          "--disable-debug-info",
          "--disable-qom-cast-debug",
          "--disable-werror",
          "--disable-install-blobs",
          "--disable-tools",
          "--disable-docs",
          "--disable-guest-agent");
  private static final Pattern NINJA_STEP = Pattern.compile("\\[(\\d{1,9})/(\\d{1,9})] ");

  private final Path root;
  private final Path source;
  private final Path objects;
  private final Path log;
  private final Progress progress;

  BuildTree(Path root, Path log, Progress progress) {
    this.root = root;
    this.source = root.resolve("source");
    this.objects = root.resolve("objects");
    this.log = log;
    this.progress = progress;
  }

  static String recipe() {
    return DEVICES + String.join(" ", OPTIONS);
  }

  void prepare(QemuSource origin, String patch, String compiler) throws IOException {
    Path prepared = root.resolve("prepared");
    if (Files.exists(prepared)) {
      return;
    }
    FileTrees.children(root).forEach(FileTrees::delete);
    progress.status("Fetching QEMU's source");
    origin.unpackTo(source, log);
    Path patchFile = Files.writeString(root.resolve("wiring.patch"), patch);
    command(source, List.of("patch", "--batch", "--forward", "-p1", "--input=" + patchFile))
        .check("patching QEMU");
    Files.writeString(source.resolve("configs/devices/x86_64-softmmu/ozz.mak"), DEVICES);
    Files.writeString(root.resolve(COMPILER), compiler);
    Files.createFile(prepared);
  }

  void compile(List<NativeSources> deviceFiles, PatchedQemu result) throws IOException {
    for (NativeSources files : deviceFiles) {
      update(files);
    }
    configure();
    command(objects, List.of("ninja", "-j" + Runtime.getRuntime().availableProcessors(), BINARY))
        .env("NINJA_STATUS", "[%f/%t] ")
        .onLine(this::showStep)
        .check("building QEMU");
    Files.copy(objects.resolve(BINARY), result.binary());
    progress.status("Building QEMU's firmware");
    Firmware.build(source, root.resolve("firmware"), result.firmware(), log);
  }

  /** An unchanged file keeps its date, so that ninja leaves it alone. */
  private void update(NativeSources files) throws IOException {
    for (String name : files.names()) {
      Path file = source.resolve("hw/ozz").resolve(name);
      if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), files.bytes(name))) {
        FileTrees.createParent(file);
        Files.write(file, files.bytes(name));
      }
    }
  }

  private void configure() throws IOException {
    Path configured = objects.resolve("configured");
    if (Files.exists(configured)) {
      return;
    }
    progress.status("Configuring QEMU");
    FileTrees.delete(objects);
    Files.createDirectories(objects);
    List<String> words = new ArrayList<>(List.of("sh", source.resolve("configure").toString()));
    words.add("--cc=sh " + root.resolve(COMPILER));
    words.addAll(OPTIONS);
    command(objects, words).check("configuring QEMU");
    Files.createFile(configured);
  }

  private void showStep(String line) {
    Matcher step = NINJA_STEP.matcher(line);
    if (step.lookingAt()) {
      progress.step("Building QEMU", Long.parseLong(step.group(1)), Long.parseLong(step.group(2)));
    }
  }

  private Command command(Path folder, List<String> words) {
    return Command.of(words).in(folder).log(log);
  }
}
