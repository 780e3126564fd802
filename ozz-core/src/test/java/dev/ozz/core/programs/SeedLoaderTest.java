package dev.ozz.core.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Progress;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.corpus.CorpusDb;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ProgramParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeedLoaderTest {
  private final CallSelection calls =
      CallSelection.of(
          DescriptionLoader.embedded(), new CallFilter(List.of(), List.of("dup"), Set.of()));
  private final List<String> notes = new ArrayList<>();

  @TempDir Path dir;

  private List<Seed> load(Path path) {
    Progress progress =
        new Progress() {
          @Override
          public void note(String message) {
            notes.add(message);
          }
        };
    return SeedLoader.load("Seeds", List.of(path), calls, progress).parsed();
  }

  @Test
  void oldSeedsAreRepairedOrSkippedAndCounted() throws IOException {
    Files.writeString(dir.resolve("good"), "close(0x3)\r\n");
    Files.writeString(dir.resolve("older"), "close()\n");
    Files.writeString(dir.resolve("gone"), "removed_call(0x0)\n");
    Files.writeString(dir.resolve("disabled"), "dup(0x3)\n");

    assertThat(load(dir))
        .extracting(seed -> Path.of(seed.name()).getFileName().toString())
        .containsExactly("good", "older");
    assertThat(String.join("\n", notes))
        .contains("removed_call", "dup", "Seeds: 2 loaded, 1 of them repaired; 2 skipped");
  }

  @Test
  void aProgramThatOzzSavedIsNotCountedAsRepaired() {
    ProgramParser parser = new ProgramParser(calls.descriptions(), ProgramParser.Mode.LENIENT);
    String text = parser.parse("p", "poll(&AUTO=[{0x3, 0x1, 0x0}], 0x1, 0x0)\n").program().text();
    assertThat(parser.parse("p", text).repairs()).as("its last field is left out").isNotEmpty();

    load(Workdir.at(dir).corpus().add(text));

    assertThat(notes).containsExactly("Seeds: 1 loaded, 0 of them repaired; 0 skipped");
  }

  @Test
  void aSeedThatOutgrowsTheExecutorIsSkipped() throws IOException {
    String write = "write(0x3, &(0x7f0000000000)=\"%s\", 0x1)\n".formatted("01".repeat(120_000));
    Files.writeString(dir.resolve("large"), write.repeat(Program.MAX_CALLS));

    assertThat(load(dir)).isEmpty();
    assertThat(String.join("\n", notes)).contains("too large for the executor");
  }

  @Test
  void aCutDatabaseGivesItsWholeRecordsAndStaysAsItIs() throws IOException {
    ProgramParser parser = new ProgramParser(calls.descriptions(), ProgramParser.Mode.STRICT);
    Path database = dir.resolve("corpus.db");
    CorpusDb.write(
        database,
        Stream.of("close(0x3)\n", "close(0x4)\n")
            .map(text -> parser.parse("p", text).program())
            .toList());
    byte[] cut = Arrays.copyOf(Files.readAllBytes(database), (int) Files.size(database) - 3);
    Files.write(database, cut);

    assertThat(load(database)).hasSize(1);
    assertThat(notes).anyMatch(note -> note.contains("using the 1 whole"));
    assertThat(database).hasBinaryContent(cut);
  }
}
