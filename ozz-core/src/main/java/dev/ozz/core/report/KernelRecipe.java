package dev.ozz.core.report;

import dev.ozz.core.base.Hash;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.source.Patcher;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flags that build and run a finding's kernel again.
 *
 * @param identity the build that the finding was made on
 * @param source null for the default tree
 */
public record KernelRecipe(
    String version,
    String identity,
    @Nullable String source,
    String preset,
    List<String> config,
    List<String> apply,
    List<String> revert,
    List<String> module,
    List<String> dropBarrier,
    String scheduler) {

  public static KernelRecipe of(Kernel kernel, List<String> dropped, String scheduler) {
    KernelSpec spec = kernel.spec();
    Path source = spec.source();
    return new KernelRecipe(
        kernel.version(),
        kernel.identity(),
        source == null ? null : absolute(source),
        spec.preset(),
        spec.configs().stream().map(KernelRecipe::absolute).toList(),
        spec.apply().stream().map(Patcher::nameOf).toList(),
        spec.revert().stream().map(Patcher::nameOf).toList(),
        spec.modules().stream().map(KernelRecipe::absolute).toList(),
        dropped,
        scheduler);
  }

  /** Equal for the same build with the same barriers dropped. */
  public String key() {
    return Hash.of(identity, String.join("\n", dropBarrier));
  }

  public KernelSpec toSpec() {
    return new KernelSpec(
        source == null ? null : Path.of(source),
        preset,
        config.stream().map(Path::of).toList(),
        apply,
        revert,
        module.stream().map(Path::of).toList());
  }

  /** The flags that make this kernel's code differ from its source tree's. */
  public List<KernelChange> changes() {
    return Stream.of(
            dropBarrier.stream().map(name -> new KernelChange(KernelChange.DROP, name)),
            revert.stream().map(name -> new KernelChange(KernelChange.REVERT, name)),
            apply.stream().map(name -> new KernelChange(KernelChange.APPLY, name)))
        .flatMap(Function.identity())
        .toList();
  }

  /** The same, as they are typed. */
  public List<String> changeFlags() {
    return changes().stream().map(KernelChange::toString).toList();
  }

  /** The same recipe with each config fragment and patch named anew. */
  public KernelRecipe withFiles(UnaryOperator<String> rename) {
    return new KernelRecipe(
        version,
        identity,
        source,
        preset,
        config.stream().map(rename).toList(),
        apply.stream().map(rename).toList(),
        revert.stream().map(rename).toList(),
        module,
        dropBarrier,
        scheduler);
  }

  private static String absolute(Path path) {
    return path.toAbsolutePath().normalize().toString();
  }
}
