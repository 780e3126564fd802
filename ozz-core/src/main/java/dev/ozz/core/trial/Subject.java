package dev.ozz.core.trial;

import dev.ozz.core.crash.Symbolizer;
import dev.ozz.core.kernel.Kernel;
import dev.ozz.core.kernel.SiteTable;
import dev.ozz.core.kernel.SourceFiles;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.vm.Guests;
import java.util.List;
import java.util.stream.Stream;

/** The kernel under test: its guests, and what is needed to describe it in a finding. */
public record Subject(
    Guests guests,
    SiteTable sites,
    SourceFiles sources,
    Symbolizer symbolizer,
    KernelRecipe recipe) {
  public static Subject of(Kernel kernel, List<String> droppedBarriers, Guests guests) {
    return new Subject(
        guests,
        kernel.sites(),
        kernel,
        new Symbolizer(kernel),
        KernelRecipe.of(kernel, droppedBarriers, guests.scheduler()));
  }

  /** The same, described as lacking one more barrier, named as for {@code --drop-barrier}. */
  public Subject lacking(String barrier) {
    KernelRecipe weakened =
        new KernelRecipe(
            recipe.version(),
            recipe.identity(),
            recipe.source(),
            recipe.preset(),
            recipe.config(),
            recipe.apply(),
            recipe.revert(),
            recipe.module(),
            Stream.concat(recipe.dropBarrier().stream(), Stream.of(barrier)).toList(),
            recipe.scheduler());
    return new Subject(guests, sites, sources, symbolizer, weakened);
  }
}
