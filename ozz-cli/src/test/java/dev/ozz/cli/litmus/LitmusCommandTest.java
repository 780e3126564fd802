package dev.ozz.cli.litmus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LitmusCommandTest {
  private static final String MISLABELLED =
      """
      C mislabelled
      (* Result: Never *)
      {}
      P0(int *x, int *y) { WRITE_ONCE(*x, 1); r0 = READ_ONCE(*y); }
      P1(int *x, int *y) { WRITE_ONCE(*y, 1); r0 = READ_ONCE(*x); }
      exists (0:r0=0 /\\ 1:r0=0)
      """;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path folder;

  private int litmus(String text, String option) throws IOException {
    Files.writeString(folder.resolve("t.litmus"), text);
    out.getBuffer().setLength(0);
    return Main.execute(
        new PrintWriter(out, true), new PrintWriter(err, true), "litmus", option, "" + folder);
  }

  @Test
  @Tag("kernel")
  void exitsWithOneForAForbiddenOutcomeUnlessItIsADataRace() throws IOException {
    assertThat(litmus(MISLABELLED, "--accel=tcg")).as("%s", err).isEqualTo(1);
    assertThat(out.toString())
        .contains("t.litmus: FORBIDDEN OUTCOME SEEN", "* 0:r0=0; 1:r0=0;", "  0:r0=1; 1:r0=1;");

    assertThat(litmus(MISLABELLED.replace("Never", "Never DATARACE"), "--json")).isZero();
    assertThat(firstTest().get("observed").booleanValue()).isTrue();
    assertThat(firstTest().get("unsupported").isNull()).isTrue();
  }

  @Test
  void aTestThatCannotRunIsNeitherSeenNorUnseen() throws IOException {
    assertThat(litmus(MISLABELLED.replace("exists", "P2() {} exists"), "--json")).isZero();
    assertThat(firstTest().get("expected").asText()).isEqualTo("Never");
    assertThat(firstTest().get("observed").isNull()).isTrue();
    assertThat(firstTest().get("unsupported").asText()).contains("3 threads");
  }

  @Test
  void aMalformedTestIsBadInput() throws IOException {
    assertThat(litmus(MISLABELLED.replace("(*y);", "(*y)"), "--accel=tcg")).isEqualTo(2);
    assertThat(err.toString()).contains("t.litmus:4:60: unexpected `}`");
  }

  private JsonNode firstTest() throws IOException {
    return new ObjectMapper().readTree(out.toString()).at("/tests/0");
  }
}
