package dev.ozz.core.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.SilentBug.Symptom;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.DeferredWork;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.vm.UserMemory;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A run is written as its three calls. Each is {@code sleeps}, {@code late}, {@code E} and an
 * errno, or a value, which the words of its output may follow after a colon.
 */
class InOrderOutcomesTest {
  private static final List<String> NAMES = List.of("read", "write", "poll");
  private static final CallPair PAIR =
      CallPair.of(
          new TestProgram.Compiled(
              "",
              NAMES,
              new Executable(
                  NAMES.stream()
                      .map(name -> ExecutableCall.plain(name, 0, List.of(), List.of()))
                      .toList(),
                  0)),
          0,
          1,
          Map.of());

  private static CallResult call(String text) {
    String[] parts = text.split(":", -1);
    boolean fails = text.startsWith("E");
    CallResult.Status status =
        Map.of("sleeps", CallResult.Status.UNFINISHED, "late", CallResult.Status.BLOCKED)
            .getOrDefault(text, CallResult.Status.FINISHED);
    return new CallResult(
        status,
        status != CallResult.Status.FINISHED || fails ? 0 : Long.decode(parts[0]),
        fails ? Integer.parseInt(text.substring(1)) : 0,
        text.equals("sleeps") ? CallResult.Sleep.FOR_GOOD : CallResult.Sleep.NONE,
        List.of(
            new UserMemory(
                0, IntList.of(Stream.of(parts).skip(1).mapToInt(Integer::decode).toArray()))),
        IntList.of(),
        List.of(),
        List.of(),
        false);
  }

  private static JobResult run(String text) {
    List<CallResult> calls =
        Stream.of(text.strip().split(" +", -1)).map(InOrderOutcomesTest::call).toList();
    return new JobResult(
        JobResult.Ending.SURVIVED,
        calls,
        Map.of(),
        List.of(),
        DeferredWork.NONE,
        TestReport.NONE,
        "",
        List.of());
  }

  private static Optional<Anomaly> compare(List<String> inOrder, String test) {
    InOrderOutcomes outcomes = new InOrderOutcomes(PAIR, null, (plan, crash) -> {});
    inOrder.forEach(text -> outcomes.add(run(text)));
    return outcomes.compare(run(test));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 0                         | sleeps 0 0       | LOST_WAKE_UP | 0
          0 0 0                         | late 0 0         | LOST_WAKE_UP | 0
          late 0 0                      | sleeps 0 0       | LOST_WAKE_UP | 0
          0 0 0, sleeps E16 0           | sleeps 0 0       | LOST_WAKE_UP | 0
          sleeps 0 0, 0 sleeps 0        | sleeps sleeps 0  | LOST_WAKE_UP | 1
          0 0 1, 0 0 2                  | 0 0 0            | LOST_WAKE_UP | 2
          0 0 0                         | 0 0 1            | WRONG_RESULT | 2
          0:0 0 0, 1:7 0 0              | 1:0 0 0          | WRONG_DATA   | 0
          0:1:1 0 0, 0:2:2 0 0          | 0:2:1 0 0        | WRONG_DATA   | 0
          0:1:1 0 0, 0:2:2 0 0, 0:1:2 0 0 | 0:2:1 0 0      | WRONG_RESULT | 0
          0:0x101 0 0, 0:0x202 0 0      | 0:0x201 0 0      | WRONG_DATA   | 0
          0:0x101 0 0, 0:0x202 0 0, 0:0x102 0 0 | 0:0x201 0 0 | WRONG_RESULT | 0
          0 0 0                         | 0x5a5a5a5a 0 0   | WRONG_DATA   | 0
          0 E11 0:0, 0 0 0:7            | 0 0 0:0          | WRONG_DATA   | 2
          0 E11 0, E11 0 0              | 0 0 0            | WRONG_RESULT | 1
          0 E11 sleeps, E11 0 sleeps    | 0 0 sleeps       | WRONG_RESULT | 1
          """)
  void anOutcomeGetsItsSymptomAndItsCall(String inOrder, String test, Symptom symptom, int call) {
    Anomaly anomaly = compare(List.of(inOrder.split(",", -1)), test).orElseThrow();

    assertThat(anomaly.bug().symptom()).isEqualTo(symptom);
    assertThat(anomaly.bug().call()).isEqualTo(call);
  }

  @Test
  void aCallThatIsWokenSoonerIsNoFault() {
    assertThat(compare(List.of("late 0 0"), "0 0 0")).isEmpty();
  }

  @Test
  void onlyNumbersThatAreNeitherTornNorUnwrittenCanBeCounters() {
    List<String> whole = List.of("0:1:1 0 0", "0:2:2 0 0");

    assertThat(
            Stream.of("0:3:2 0 0", "0:2:1 0 0", "0:0x5a:2 0 0", "E22 0 0")
                .map(test -> compare(whole, test).orElseThrow().onlyNumbers()))
        .containsExactly(true, false, false, false);
  }

  @Test
  void anOutcomeIsAnAnomalyExactlyIfNoScheduleGaveIt() {
    Random random = new Random(17);
    List<String> calls = List.of("sleeps", "E11", "0:0:0", "0:0:1", "0:1:1", "1:0:0", "1:1:0");
    for (int round = 0; round < 2000; round++) {
      List<String> runs = new ArrayList<>();
      for (int count = 2 + random.nextInt(12); count > 0; count--) {
        runs.add(String.join(" ", random.ints(3, 0, 2 + round % 6).mapToObj(calls::get).toList()));
      }
      String test = runs.remove(0);

      assertThat(compare(runs, test).isEmpty())
          .as(runs + " " + test)
          .isEqualTo(runs.contains(test));
    }
  }
}
