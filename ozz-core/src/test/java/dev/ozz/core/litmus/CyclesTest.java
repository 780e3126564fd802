package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.litmus.LitmusResult.Explored;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random cycles of two threads, labelled by herd7. */
@Tag("kernel")
class CyclesTest {
  @ParameterizedTest
  @CsvSource({"EXHAUSTIVE, 97", "HINTS, 90"})
  void showsNothingForbiddenAndNearlyAllThatOneCopyOfMemoryAllows(LitmusSearch search, int percent)
      throws IOException {
    Path folder = Path.of(System.getProperty("ozz.shared"), "cycles");
    assumeTrue(Files.isDirectory(folder), "no cycles at " + folder);
    List<Path> reachable =
        Files.readAllLines(folder.resolve("expected.tsv")).stream()
            .filter(line -> line.startsWith("two/") && line.endsWith("\tyes"))
            .map(line -> folder.resolve(line.substring(0, line.indexOf('\t'))))
            .toList();

    List<LitmusResult> results =
        Lab.run(LitmusFile.readAll(List.of(folder.resolve("two"))), search, Scheduler.QEMU);

    assertThat(Lab.violations(results)).isEmpty();
    assertThat(results).allMatch(result -> result instanceof Explored ran && ran.complete());
    assertThat(reachable).isNotEmpty();
    assertThat(results)
        .filteredOn(
            result -> reachable.contains(result.file().path()) && !((Explored) result).observed())
        .map(Lab::name)
        .hasSizeLessThanOrEqualTo(reachable.size() * (100 - percent) / 100);
  }
}
