package dev.ozz.core.crash;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Causes each fixture's crash again, and holds the new console to the fixture's header. With {@code
 * -Dozz.fixtures.rewrite}, it saves that console in the fixture; {@code -Dozz.fixtures=REGEX} picks
 * fixtures by name.
 */
@Tag("long")
class LiveCrashesTest {
  private static final List<String> LKDTM_FILES =
      List.of("lkdtm.h", "bugs.c", "heap.c", "refcount.c");

  /** The watchdogs must bark before the host gives the guest up. */
  private static final List<String> IMPATIENT =
      List.of(
          "sysctl.kernel.hung_task_timeout_secs=2",
          "watchdog_thresh=2",
          "rcupdate.rcu_cpu_stall_timeout=8");

  /** The executor gives a blocked call up sooner than the hung task detector can notice it. */
  private static final int NAPS = 10;

  @TempDir Path dir;

  @TestFactory
  Stream<DynamicTest> smoke() throws IOException {
    return on("smoke");
  }

  @TestFactory
  Stream<DynamicTest> full() throws IOException {
    return on("full");
  }

  private Stream<DynamicTest> on(String preset) throws IOException {
    Pattern chosen = Pattern.compile(System.getProperty("ozz.fixtures", ""));
    Guest guest =
        Crashing.guests(withLkdtm(Crashing.kernel(preset))).withKernelArguments(IMPATIENT).start();
    return Fixture.all().stream()
        .filter(fixture -> fixture.field("CAUSE").startsWith(preset + " "))
        .filter(fixture -> chosen.matcher(fixture.toString()).find())
        .map(fixture -> DynamicTest.dynamicTest(fixture.toString(), () -> cause(fixture, guest)))
        .onClose(guest::close);
  }

  private Kernel withLkdtm(Kernel kernel) throws IOException {
    Path module = dir.resolve("lkdtm");
    FileTrees.copy(Fixture.RESOURCES.resolve("lkdtm"), module);
    for (String file : LKDTM_FILES) {
      Files.write(module.resolve(file), kernel.lines("drivers/misc/lkdtm/" + file).orElseThrow());
    }
    return kernel.withModules(List.of(module));
  }

  private static void cause(Fixture fixture, Guest guest) throws IOException {
    String[] words = (fixture.field("CAUSE") + " ").split(" ", -1);
    ByteBuffer type =
        ByteBuffer.wrap(Arrays.copyOf(words[2].getBytes(US_ASCII), 3 * Long.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    ExecutableCall call = Calls.routine(words[1], type.getLong(), type.getLong(), type.getLong());
    List<ExecutableCall> calls = new ArrayList<>(List.of(call));
    calls.addAll(Collections.nCopies(NAPS, Calls.routine("nap", 0, 0, 0)));
    Executable program = new Executable(calls, 0);

    JobResult result =
        guest.run(Job.sequential(program, Job.Option.STACKS).waiting(Duration.ofSeconds(20)));

    if (Boolean.getBoolean("ozz.fixtures.rewrite")) {
      Files.writeString(fixture.file(), fixture.header() + "\n\n" + result.console());
    }
    assertThat(result.ending().name()).as(fixture.toString()).isEqualTo(fixture.field("ENDING"));
    fixture.check(result.console());
  }
}
