package dev.ozz.core.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.vm.DeferredWork;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A real console under the parse that it must get. CAUSE is the preset and the routine that made
 * it, with the crash type if that routine is LKDTM.
 */
record Fixture(Path file, String header, String console) {
  static final Path RESOURCES =
      Path.of(System.getProperty("ozz.root"), "ozz-core/src/test/resources/dev/ozz/core/crash");

  static List<Fixture> all() {
    return FileTrees.children(RESOURCES.resolve("fixtures")).stream().map(Fixture::read).toList();
  }

  static Fixture named(String name) {
    return read(RESOURCES.resolve("fixtures/" + name + ".log"));
  }

  private static Fixture read(Path file) {
    try {
      String[] parts = Files.readString(file).split("\n\n", 2);
      return new Fixture(file, parts[0], parts[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String field(String name) {
    return header
        .lines()
        .filter(line -> line.startsWith(name + ": "))
        .findFirst()
        .orElseThrow()
        .substring(name.length() + 2);
  }

  Crash parse(String text) {
    JobResult.Ending ending = JobResult.Ending.valueOf(field("ENDING"));
    return new CrashParser(site -> Optional.empty())
        .parse(
            new JobResult(
                ending,
                List.of(),
                Map.of(),
                List.of(),
                DeferredWork.NONE,
                TestReport.NONE,
                text,
                List.of()));
  }

  void check(String text) {
    Crash crash = parse(text);
    assertThat(crash.title()).as(text).isEqualTo(field("TITLE"));
    assertThat(crash.signature()).isEqualTo(field("SIGNATURE"));
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
