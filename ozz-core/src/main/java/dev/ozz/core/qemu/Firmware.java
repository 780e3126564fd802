package dev.ozz.core.qemu;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The two images with which microvm boots a PVH kernel. Debian ships them only as source. */
final class Firmware {
  private static final String JOB = "building QEMU's firmware";

  private Firmware() {}

  static void build(Path source, Path scratch, Path target, Path log) throws IOException {
    FileTrees.delete(scratch);
    Files.createDirectories(target);
    Files.copy(bios(source, scratch.resolve("qboot"), log), target.resolve("qboot.rom"));
    Files.copy(loader(source, scratch.resolve("pvh"), log), target.resolve("pvh.bin"));
  }

  private static Path bios(Path source, Path folder, Path log) throws IOException {
    Files.createDirectories(folder);
    Command.of("meson", "setup", folder.toString(), source.resolve("roms/qboot").toString())
        .log(log)
        .check(JOB);
    Command.of("ninja").in(folder).log(log).check(JOB);
    return folder.resolve("bios.bin");
  }

  /** QEMU's configure sets this up only where there is a 32-bit libgcc, which it never uses. */
  private static Path loader(Path source, Path folder, Path log) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("config.mak"), "OBJCOPY = objcopy\nPYTHON = python3\n");
    Path makefile = source.resolve("pc-bios/optionrom/Makefile");
    Command.of("make", "--file=" + makefile, "TOPSRC_DIR=" + source, "pvh.bin")
        .in(folder)
        .log(log)
        .check(JOB);
    return folder.resolve("pvh.bin");
  }
}
