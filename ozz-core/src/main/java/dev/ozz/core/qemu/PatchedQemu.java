package dev.ozz.core.qemu;

import java.nio.file.Path;

/**
 * A QEMU that has the {@code ozz-scheduler} device.
 *
 * @param firmware the folder to pass as {@code -L}
 */
public record PatchedQemu(Path binary, Path firmware) {
  static PatchedQemu in(Path folder) {
    return new PatchedQemu(folder.resolve("qemu-system-x86_64"), folder.resolve("firmware"));
  }
}
