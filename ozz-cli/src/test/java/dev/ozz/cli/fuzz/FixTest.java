package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a C test to a mail: {@code ozz reproduce}, {@code repro.c} and {@code ozz fix}. */
@Tag("kernel")
class FixTest {
  @TempDir Path dir;
  private Path module;
  private Path repository;

  private void git(String... arguments) {
    Command.of(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
        .in(repository)
        .check("git");
  }

  private void commitDriver() {
    git("init", "--quiet");
    git("config", "user.name", "Test Author");
    git("config", "user.email", "author@example.org");
    git("add", ".");
    git("commit", "--quiet", "--message=Add the driver");
  }

  private Ozz reproduce(Path program, Object... more) {
    Stream<Object> words =
        Stream.of(
            "reproduce", program, "--json", "--module", module, "--workdir", dir.resolve("work"));
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  private Ozz fix(JsonNode finding) {
    return Ozz.run("fix", finding.get("dir").asText(), "--json", "--workdir", dir.resolve("work"));
  }

  @Test
  void aSelftestGivesAFindingAReproducerAndAPatchThatHolds() throws IOException {
    repository = dir.resolve("repository");
    module =
        RingDriver.EARLY_READY.aloneIn(Files.createDirectories(repository.resolve("a/b/c/d/e/f")));
    commitDriver();
    Path selftest =
        Files.copy(RingDriver.RING.resolve("selftest.c"), module.resolveSibling("selftest.c"));

    JsonNode finding = reproduce(selftest).json(0).at("/findings/0");
    Path folder = Path.of(finding.get("dir").asText());
    Files.delete(selftest);
    JsonNode again = reproduce(folder.resolve("repro.c")).json(0).at("/findings/0");
    JsonNode fixed = fix(finding).json(0);

    assertThat(finding.at("/barrier/function").asText()).isEqualTo("rq_setup");
    assertThat(finding.get("architectures").toString()).contains("arm64").doesNotContain("x86");
    assertThat(again.get("id")).isEqualTo(finding.get("id"));
    assertThat(fixed.get("verified").asBoolean()).isTrue();
    assertThat(Path.of(fixed.get("patch").asText()))
        .content()
        .contains(
            "From: Test Author <author@example.org>",
            "+\tsmp_store_release(&c->ready, true);",
            "smp_load_acquire() in rq_write()",
            "CPU 0",
            finding.get("title").asText())
        .doesNotContain("Signed-off-by");
    git("am", fixed.get("patch").asText());
    reproduce(folder, "--expect=fixed").json(0);
    assertThat(fix(finding).json(1).get("reason").asText()).contains("rq.c has changed");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "rq_has_done, request.c, smp_load_acquire(&c->done), false",
    "rq_read, full-ring.c, wq_has_sleeper(&c->space_wq), true"
  })
  void eachBugGetsTheIdiomThatFitsWhateverOtherBugsRemain(
      String function, String program, String idiom, boolean onX86) throws IOException {
    module = dir.resolve("module");
    repository = module;
    FileTrees.copy(RingDriver.RING.resolve("module"), module);
    commitDriver();
    JsonNode finding =
        StreamSupport.stream(
                reproduce(RingDriver.RING.resolve(program), "--all")
                    .json(0)
                    .get("findings")
                    .spliterator(),
                false)
            .filter(one -> one.at("/barrier/function").asText().equals(function))
            .findFirst()
            .orElseThrow();

    JsonNode fixed = fix(finding).json(0);

    assertThat(Files.readAllLines(Path.of(fixed.get("patch").asText())))
        .anyMatch(line -> line.startsWith("+") && line.contains(idiom));
    assertThat(fixed.get("findings")).isNotEmpty();
    assertThat(finding.get("architectures").toString().contains("x86")).isEqualTo(onX86);
  }

  @Test
  void aFindingThatNeedsNoBarrierGetsNoPatch() throws IOException {
    JsonNode finding = Planted.VERDICTS.reproduce(dir, "use_after_free").json(0).at("/findings/0");

    JsonNode fixed = fix(finding).json(1);

    assertThat(fixed.get("reason").asText()).contains("sequential");
    assertThat(Path.of(finding.get("dir").asText(), "fix.patch")).doesNotExist();
  }
}
