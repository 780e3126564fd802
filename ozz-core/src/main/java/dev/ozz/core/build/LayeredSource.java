package dev.ozz.core.build;

import dev.ozz.core.source.SourceFiles;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A kernel's source with its modules' files laid over it. */
record LayeredSource(SourceFiles kernel, List<ModuleSource> modules) implements SourceFiles {
  @Override
  public Optional<List<String>> lines(String file) {
    return modules.stream()
        .flatMap(module -> module.lines(file).stream())
        .findFirst()
        .or(() -> kernel.lines(file));
  }

  @Override
  public List<String> fileNames() {
    return Stream.concat(modules.stream(), Stream.of(kernel))
        .flatMap(layer -> layer.fileNames().stream())
        .toList();
  }
}
