package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The programs are drawn ahead, to share one module. {@code -Dozz.seed=N} draws others. */
@Tag("kernel")
class RandomProgramsTest {
  private static final long SEED = Long.getLong("ozz.seed", 1);
  private static final int FENCED = 25;
  private static final int ALL = 100;
  private static final int RANDOM_PLANS = 60;

  private static List<RandomProgram> programs;
  private static Guest guest;

  @BeforeAll
  static void boot() {
    Random random = new Random(SEED);
    programs =
        IntStream.range(0, ALL).mapToObj(i -> RandomProgram.draw(random, i < FENCED)).toList();
    List<TranslatedTest> translatedTests =
        programs.stream().map(RandomProgram::translated).toList();
    guest = Lab.guests(LitmusModule.write(translatedTests, Lab.CACHE), Scheduler.QEMU).start();
  }

  @AfterAll
  static void stop() {
    guest.close();
  }

  @Test
  void fullBarriersGiveExactlyTheSequentialOutcomes() {
    for (int i = 0; i < FENCED; i++) {
      assertThat(explore(i)).as(describe(i)).isEqualTo(programs.get(i).sequentialStates());
    }
  }

  @Test
  void eachByteIsCoherentWhateverIsReordered() {
    int reordered = 0;
    for (int i = FENCED; i < ALL; i++) {
      RandomProgram program = programs.get(i);
      Set<List<Value>> sequential = program.sequentialStates();
      Set<List<Value>> seen = explore(i);
      assertThat(seen).as(describe(i)).containsAll(sequential);
      reordered += seen.size() - sequential.size();
      for (int at : IntStream.range(0, RandomProgram.BYTES).toArray()) {
        assertThat(seen.stream().map(state -> program.historyOf(at, state)))
            .as("byte %d of %s", at, describe(i))
            .isSubsetOf(sequential.stream().map(state -> program.historyOf(at, state)).toList());
      }
    }
    assertThat(reordered).as("outcomes that need a reordering").isPositive();
  }

  @Test
  void noPlanThatTheSearchLeavesOutShowsAnythingNew() {
    Random random = new Random(SEED);
    for (int i = 0; i < ALL; i++) {
      Run inTurn = planRunner(i).run(List.of(Plan.inTurn(0))).get(0);
      List<Plan> plans =
          Stream.generate(() -> anyPlan(inTurn, random)).limit(RANDOM_PLANS).toList();
      assertThat(planRunner(i).run(plans).stream().map(run -> run.state().orElseThrow()))
          .as(describe(i))
          .isSubsetOf(explore(i));
    }
  }

  private static Plan anyPlan(Run run, Random random) {
    List<Plan.Point> points = new ArrayList<>();
    List<Plan.Request> requests = new ArrayList<>();
    for (int thread = 0; thread < Layout.THREADS; thread++) {
      for (Step step : run.threads().get(thread)) {
        if (random.nextInt(3) == 0) {
          points.add(Plan.Point.after(thread, step.event()));
        }
        if (random.nextBoolean()) {
          boolean stores = step.role() == Step.Role.STORE;
          requests.add(stores ? step.delay(thread) : step.readOld(thread, random.nextInt(3)));
        }
      }
    }
    return new Plan(random.nextInt(2), points, requests);
  }

  private static Set<List<Value>> explore(int program) {
    return Explorer.explore(planRunner(program), LitmusRunner.DEFAULT_MOST_RUNS).states();
  }

  private static PlanRunner planRunner(int program) {
    return new PlanRunner(guest, program, programs.get(program).translated());
  }

  private static String describe(int program) {
    return "program " + program + " of seed " + SEED + ": " + programs.get(program);
  }
}
