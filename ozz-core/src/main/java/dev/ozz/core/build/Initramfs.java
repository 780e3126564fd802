package dev.ozz.core.build;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.archivers.cpio.CpioArchiveEntry;
import org.apache.commons.compress.archivers.cpio.CpioArchiveOutputStream;
import org.apache.commons.compress.archivers.cpio.CpioConstants;

/** The guest's only file system: the executor as {@code /init}, and the modules that it loads. */
final class Initramfs {
  private static final String FILE = "initramfs.cpio";
  private static final List<String> FOLDERS = List.of("dev", "modules", "proc", "sys", "tmp");
  private static final int CONSOLE_MAJOR = 5;
  private static final int CONSOLE_MINOR = 1;

  /** The executor loads by name, and the names have three digits. */
  private static final int MAX_MODULES = 1000;

  private Initramfs() {}

  /** The arguments are files of cache entries, so their paths name their content. */
  static Path build(BuildContext context, Path executor, List<Path> modules) {
    if (modules.size() > MAX_MODULES) {
      throw OzzException.badInput(
          "a guest loads at most %d modules, not %d. Build some in, or name fewer."
              .formatted(MAX_MODULES, modules.size()));
    }
    Hash key = new Hash().add(context.cache().root().relativize(executor).toString());
    Set<String> names = new HashSet<>();
    for (Path module : modules) {
      key.add(context.cache().root().relativize(module).toString());
      if (!names.add(ModuleFiles.name(module))) {
        throw OzzException.badInput(
            "two modules are named %s. Rename one, or name only one."
                .formatted(ModuleFiles.name(module)));
      }
    }
    return context
        .entries()
        .entry(
            "initramfs",
            key.hex(),
            "the initramfs",
            entry -> write(entry.resolve(FILE), executor, modules))
        .resolve(FILE);
  }

  private static void write(Path archive, Path executor, List<Path> modules) throws IOException {
    try (CpioArchiveOutputStream out =
        new CpioArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      for (String folder : FOLDERS) {
        add(out, entry(folder, CpioConstants.C_ISDIR | 0755), new byte[0]);
      }
      CpioArchiveEntry console = entry("dev/console", CpioConstants.C_ISCHR | 0600);
      console.setRemoteDeviceMaj(CONSOLE_MAJOR);
      console.setRemoteDeviceMin(CONSOLE_MINOR);
      add(out, console, new byte[0]);
      add(out, entry("init", CpioConstants.C_ISREG | 0755), Files.readAllBytes(executor));
      for (int i = 0; i < modules.size(); i++) {
        String name = "modules/" + ModuleFiles.fileName(i, ModuleFiles.name(modules.get(i)));
        add(out, entry(name, CpioConstants.C_ISREG | 0644), Files.readAllBytes(modules.get(i)));
      }
    }
  }

  private static CpioArchiveEntry entry(String name, int mode) {
    CpioArchiveEntry entry = new CpioArchiveEntry(CpioConstants.FORMAT_NEW, name);
    entry.setMode(mode);
    entry.setTime(0);
    entry.setNumberOfLinks(1);
    return entry;
  }

  private static void add(CpioArchiveOutputStream out, CpioArchiveEntry entry, byte[] content)
      throws IOException {
    entry.setSize(content.length);
    out.putArchiveEntry(entry);
    out.write(content);
    out.closeArchiveEntry();
  }
}
