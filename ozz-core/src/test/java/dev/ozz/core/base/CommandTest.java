package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
  @Test
  void aFailureShowsTheLastWordsAndTheLog(@TempDir Path dir) {
    Path log = dir.resolve("log");
    Command command = Command.of("sh", "-c", "seq 100; echo last words >&2; exit 7").log(log);
    assertThatThrownBy(() -> command.check("counting"))
        .hasMessageContainingAll("counting failed with exit code 7", "last words", log.toString())
        .hasMessageNotContaining("\n1\n");
    assertThat(log).content().contains("\n1\n", "last words");
  }

  @Test
  void outputLeavesOutStandardError() {
    assertThat(Command.of("sh", "-c", "echo $A; echo noise >&2").env("A", "b").output())
        .isEqualTo("b\n");
  }

  @Test
  void aMissingToolIsTheEnvironmentsFault() {
    assertThatThrownBy(() -> Command.of("no-such-tool").run())
        .hasFieldOrPropertyWithValue("kind", OzzException.Kind.ENVIRONMENT)
        .hasMessageContainingAll("no-such-tool", "ozz doctor");
    assertThat(SystemPackage.missing("ld.lld-19")).hasMessageContaining("apt-get install lld-19");
  }

  @Test
  void anInterruptEndsEvenDescendantsThatIgnoreTerm() throws Exception {
    Thread caller = Thread.currentThread();
    CompletableFuture<ProcessHandle> grandchild = new CompletableFuture<>();
    Command command =
        Command.of(List.of("sh", "-c", "trap '' TERM; sleep 600 & echo $!; wait"))
            .onLine(
                pid -> {
                  grandchild.complete(ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
                  caller.interrupt();
                });
    assertThatThrownBy(command::run)
        .hasFieldOrPropertyWithValue("kind", OzzException.Kind.INTERRUPTED);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(grandchild.get().onExit().get(2, TimeUnit.MINUTES).isAlive()).isFalse();
  }
}
