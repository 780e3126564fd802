package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Progress;
import dev.ozz.core.litmus.LitmusResult.Explored;
import dev.ozz.core.litmus.LitmusResult.NotRun;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("kernel")
class MemoryModelTest {
  private static final List<LitmusFile> QUICK =
      LitmusFile.readAll(List.of(Lab.RESOURCES.resolve("quick")));

  @ParameterizedTest
  @EnumSource
  void showsEveryAllowedOutcomeAndNoForbiddenOne(Scheduler scheduler) {
    assertThat(Lab.run(QUICK, scheduler))
        .allSatisfy(
            result -> {
              assertThat(result).isInstanceOf(Explored.class);
              Explored ran = (Explored) result;
              assertThat(ran.observed() ? "Sometimes" : "Never")
                  .as("%s: %s", Lab.name(ran), ran.outcomes())
                  .isEqualTo(ran.file().expected().orElseThrow());
              assertThat(ran.complete()).isTrue();
              assertThat(ran.outcomes()).isNotEmpty();
            });
  }

  @ParameterizedTest
  @CsvSource({
    "1, publish-wmb-rmb, publish-release-acquire",
    "2, lock-one-access-each, coherent-reads",
    "4, publish-pointer, publish-wmb-rmb",
    "8, pending-increment-is-atomic, pending-unlock-taken",
    "16, pending-unlock-taken, pending-increment-is-atomic",
    "32, pending-unlock-then-lock, pending-unlock-taken",
    "32, load-across-sections, publish-release-acquire",
    "256, late-load-release, publish-wmb-rmb"
  })
  void aBrokenRuntimeShowsAForbiddenOutcome(int sabotage, String broken, String intact) {
    assertThat(Lab.violations(Lab.run(QUICK, Scheduler.QEMU, "ozz_sabotage=" + sabotage)))
        .contains(broken)
        .doesNotContain(intact);
  }

  @Test
  void saysWhenTheSearchWasCut() {
    List<LitmusResult> results =
        LitmusRunner.run(
            QUICK,
            module -> Lab.guests(module, Scheduler.QEMU),
            LitmusSearch.EXHAUSTIVE,
            3,
            Lab.CACHE,
            Progress.SILENT);
    assertThat(results)
        .map(Explored.class::cast)
        .allMatch(ran -> ran.runs() == 3 && !ran.complete());
  }

  @Test
  void aTestThatMisbehavesHarmsNoOther() {
    List<LitmusFile> files =
        Stream.of(
                "int r0 = READ_ONCE(*x); WRITE_ONCE(*r0, 1);",
                "spin_unlock(s);",
                "rcu_read_lock();",
                "srcu_read_unlock(s, 9);",
                "spin_lock(s); synchronize_rcu(); spin_unlock(s);",
                "spin_lock(s); spin_lock(s);",
                "rcu_read_lock(); synchronize_rcu(); rcu_read_unlock();",
                "spin_lock(s); WRITE_ONCE(*x, -1);")
            .map(body -> "C t\n{}\nP0(int *x, spinlock_t *s) {" + body + "}\nexists (x=-1)")
            .map(text -> LitmusFile.parse(Path.of("t"), text))
            .toList();
    assertThat(Lab.run(files, Scheduler.GUEST))
        .map(r -> r instanceof Explored ran ? ran.outcomes().toString() : ((NotRun) r).reason())
        .containsExactly(
            "it follows a pointer to no variable",
            "its locks and unlocks do not match",
            "its locks and unlocks do not match",
            "its locks and unlocks do not match",
            "it waits for a grace period where it may not sleep",
            "[]",
            "[]",
            "[Outcome[state=x=-1;, satisfies=true]]");
  }

  @Test
  void everyPrimitiveCompilesAndRuns() {
    List<LitmusFile> files =
        Primitive.names().stream()
            .filter(name -> !name.matches(".*(spin|read)_(un)?lock"))
            .sorted()
            .map(MemoryModelTest::callOf)
            .map(call -> "C t\n{}\nP0(int *x) {" + call + "}\nexists (x=0)")
            .map(text -> LitmusFile.parse(Path.of("t"), text))
            .toList();
    assertThat(Lab.run(files, Scheduler.QEMU)).hasOnlyElementsOfType(Explored.class);
  }

  private static String callOf(String name) {
    List<String> arguments =
        Primitive.named(name).orElseThrow().arguments().stream()
            .map(
                kind ->
                    switch (kind) {
                      case PLACE -> "*x";
                      case VALUE, BIT -> "1";
                      default -> "x";
                    })
            .toList();
    return name + "(" + String.join(", ", arguments) + ");";
  }
}
