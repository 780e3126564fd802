package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.litmus.LitmusResult.Explored;
import dev.ozz.core.litmus.LitmusResult.NotRun;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that others wrote and labelled with herd7. */
@Tag("kernel")
class PublishedTestsTest {
  @ParameterizedTest
  @CsvSource({"EXHAUSTIVE, QEMU", "EXHAUSTIVE, GUEST", "HINTS, QEMU"})
  void theKernelsOwnTestsShowNothingForbidden(LitmusSearch search, Scheduler scheduler) {
    List<LitmusFile> files =
        Lab.KERNEL.fileNames().stream()
            .filter(
                name -> name.matches("(tools/memory-model|Documentation)/litmus-tests/.*\\.litmus"))
            .map(
                name ->
                    LitmusFile.parse(
                        Path.of(name), String.join("\n", Lab.KERNEL.lines(name).orElseThrow())))
            .toList();
    List<LitmusResult> results = Lab.run(files, search, scheduler);

    assertThat(Lab.violations(results)).isEmpty();
    assertThat(results).filteredOn(Explored.class::isInstance).hasSizeGreaterThanOrEqualTo(37);
    assertThat(results)
        .filteredOn(NotRun.class::isInstance)
        .allMatch(result -> ((NotRun) result).reason().contains("threads"));
    assertThat(results)
        .filteredOn(r -> r.file().expected().orElse("").equals("Sometimes") && missed(r))
        .map(Lab::name)
        .containsExactlyInAnyOrder("MP+polockonce+poacquiresilsil");
  }

  @ParameterizedTest
  @EnumSource
  void theCollectionShowsWhatOneThreadCanReorderAndNothingForbidden(Scheduler scheduler)
      throws IOException {
    Path folder = Path.of(System.getProperty("ozz.shared"), "litmus");
    assumeTrue(Files.isDirectory(folder), "no litmus collection at " + folder);
    List<Path> reachable =
        Files.readAllLines(folder.resolve("expected.tsv")).stream()
            .filter(line -> line.endsWith("\tone-thread"))
            .map(line -> folder.resolve(line.substring(0, line.indexOf('\t'))))
            .toList();
    List<LitmusResult> results = Lab.run(LitmusFile.readAll(List.of(folder)), scheduler);

    assertThat(Lab.violations(results)).isEmpty();
    assertThat(results).allMatch(result -> result instanceof Explored ran && ran.complete());
    assertThat(results)
        .filteredOn(result -> reachable.contains(result.file().path()) && missed(result))
        .map(Lab::name)
        .containsExactlyInAnyOrder("C-srcu-mb-1", "C-srcu-nest-5", "C-srcu-nest-8");
  }

  @Test
  void noHintShowsAForbiddenOutcomeOfTheCollection() {
    Path folder = Path.of(System.getProperty("ozz.shared"), "litmus");
    assumeTrue(Files.isDirectory(folder), "no litmus collection at " + folder);

    List<LitmusResult> results =
        Lab.run(LitmusFile.readAll(List.of(folder)), LitmusSearch.HINTS, Scheduler.QEMU);

    assertThat(results).hasOnlyElementsOfType(Explored.class);
    assertThat(Lab.violations(results)).isEmpty();
  }

  private static boolean missed(LitmusResult result) {
    return result instanceof Explored ran && !ran.observed();
  }
}
