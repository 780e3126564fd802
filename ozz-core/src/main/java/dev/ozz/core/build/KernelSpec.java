package dev.ozz.core.build;

import dev.ozz.core.kconfig.ConfigRequest;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which kernel to build.
 *
 * @param source a kernel tree or a tar archive of one; null for the default
 * @param configs fragments or whole configs; later ones win
 * @param apply patch files, folders, commits or ranges, applied after {@code revert}
 * @param modules out-of-tree Kbuild folders, in load order
 */
public record KernelSpec(
    @Nullable Path source,
    String preset,
    List<Path> configs,
    List<String> apply,
    List<String> revert,
    List<Path> modules) {
  public static final String DEFAULT_PRESET = ConfigRequest.PRESETS.get(0);

  public KernelSpec {
    configs = List.copyOf(configs);
    apply = List.copyOf(apply);
    revert = List.copyOf(revert);
    modules = List.copyOf(modules);
  }

  /** The default source with the smallest preset. */
  public static KernelSpec smoke() {
    return new KernelSpec(null, DEFAULT_PRESET, List.of(), List.of(), List.of(), List.of());
  }

  /** The same kernel with exactly these modules. */
  public KernelSpec withModules(List<Path> folders) {
    return new KernelSpec(source, preset, configs, apply, revert, folders);
  }

  /** The same kernel with exactly these patches. */
  public KernelSpec withPatches(List<String> reverted, List<String> applied) {
    return new KernelSpec(source, preset, configs, applied, reverted, modules);
  }
}
