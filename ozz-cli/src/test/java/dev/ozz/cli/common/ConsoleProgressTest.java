package dev.ozz.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ConsoleProgressTest {
  private final StringWriter err = new StringWriter();
  private long now;

  private ConsoleProgress progress(int columns) {
    return new ConsoleProgress(new PrintWriter(err), columns, () -> now);
  }

  @Test
  void aLogGetsAPlainLineEveryTenSeconds() {
    ConsoleProgress progress = progress(0);
    for (int done = 0; done < 15; done++) {
      progress.step("Building", done, 20);
      now += Duration.ofSeconds(1).toNanos();
    }
    assertThat(err.toString()).isEqualTo("Building: 0/20, 0s\nBuilding: 10/20, 10s\n");
  }

  @Test
  void aTaskThatRunsAgainIsTimedFromItsNewStart() {
    ConsoleProgress progress = progress(0);
    progress.step("Trying", 1, 5);
    now += Duration.ofSeconds(30).toNanos();
    progress.step("Trying", 1, 7);
    assertThat(err.toString()).isEqualTo("Trying: 1/5, 0s\nTrying: 1/7, 0s\n");
  }

  @Test
  void aTerminalGetsOneLineThatFitsAndMakesWayForNotes() {
    ConsoleProgress progress = progress(20);
    progress.step("Go", 1, 2);
    progress.note("found \033[31m");
    assertThat(err.toString()).isEqualTo("\r\033[KGo [############---\r\033[Kfound \\x1b[31m\n");
  }
}
