package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;

/** One run of the command line, in this process. */
public record Ozz(int exitCode, String out, String err) {
  public static final Path RESOURCES =
      Path.of(System.getProperty("ozz.root"), "ozz-cli/src/test/resources");

  public static Ozz run(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args = Arrays.stream(words).map(Object::toString).toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out, true), new PrintWriter(err, true), args);
    return new Ozz(exitCode, out.toString(), err.toString());
  }

  /** The JSON of a run that must end with this exit code. */
  public JsonNode json(int expectedExitCode) throws IOException {
    assertThat(exitCode).as("%s%s", out, err).isEqualTo(expectedExitCode);
    return new ObjectMapper().readTree(out);
  }
}
