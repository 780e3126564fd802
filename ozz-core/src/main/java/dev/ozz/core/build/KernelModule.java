package dev.ozz.core.build;

import java.nio.file.Path;
import java.util.List;

/**
 * An out-of-tree module.
 *
 * @param object its {@code .ko} file
 * @param files the C files and headers in its folder, named as the site table names them
 */
public record KernelModule(String name, Path object, List<String> files) {
  public KernelModule {
    files = List.copyOf(files);
  }
}
