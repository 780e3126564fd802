package dev.ozz.core.trial;

import dev.ozz.core.crash.Symbolizer;
import dev.ozz.core.kernel.Kernel;
import dev.ozz.core.kernel.SiteTable;
import dev.ozz.core.kernel.SourceFiles;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.vm.Guests;
import java.util.List;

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
}
