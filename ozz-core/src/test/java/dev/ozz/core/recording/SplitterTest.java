package dev.ozz.core.recording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.recorded.RecordedCalls;
import dev.ozz.syzlang.text.ProgramParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SplitterTest {
  private static final Step.Lineage MAIN = new Step.Lineage(1, null);

  /** Calls that open, duplicate, change and use descriptors, in a few processes. */
  private static List<Step> randomSteps(Random random, int count) {
    List<Step> steps = new ArrayList<>();
    List<Step.Resource> open = new ArrayList<>();
    for (int position = 0; position < count; position++) {
      Step.Resource own = new Step.Resource(position, 0);
      Step.Lineage process =
          random.nextInt(3) > 0 ? MAIN : new Step.Lineage(2 + position / 20, MAIN);
      Step.Part number = new Step.Constant(position);
      if (open.isEmpty() || random.nextInt(8) == 0) {
        open.add(own);
        steps.add(new Step(position, process, "eventfd$c", List.of(number), own, 0, Set.of(own)));
        continue;
      }
      Step.Resource used = open.get(random.nextInt(open.size()));
      String name = List.of("dup2$c", "flock$c", "listen$c", "ftruncate$c").get(random.nextInt(4));
      List<Step.Part> arguments = List.of(new Step.Use(used, Long.BYTES), number);
      steps.add(new Step(position, process, name, arguments, own, 0, Set.of(own, used)));
      if (name.equals("dup2$c")) {
        open.add(own);
      }
    }
    return steps;
  }

  @Test
  void everyCallLandsInAProgramThatMakesItsResourcesAndParses() {
    Random random = new Random(1);
    for (int round = 0; round < 40; round++) {
      List<Step> steps = randomSteps(random, 1 + random.nextInt(300));

      List<List<Step>> programs = new Splitter(steps).split();

      assertThat(programs.stream().flatMap(List::stream).distinct()).hasSameSizeAs(steps);
      programs.forEach(SplitterTest::assertStandsAlone);
    }
  }

  private static void assertStandsAlone(List<Step> steps) {
    List<Integer> positions = steps.stream().map(Step::position).toList();
    assertThat(positions).isSorted().hasSizeLessThanOrEqualTo(Program.MAX_CALLS);
    assertThat(steps.stream().flatMapToInt(Step::makers)).isSubsetOf(positions);
    Program program =
        new ProgramParser(RecordedCalls.descriptions(), ProgramParser.Mode.STRICT)
            .parse("steps", StepWriter.write(steps))
            .program();
    assertThat(program.size()).isEqualTo(steps.size());
  }

  @Test
  void aLongLoopIsFolded() {
    Step.Resource event = new Step.Resource(0, 0);
    List<Step> steps = new ArrayList<>(randomSteps(new Random(1), 1));
    for (int position = 1; position < 1000; position++) {
      List<Step.Part> arguments = List.of(new Step.Use(event, Long.BYTES), new Step.Constant(1));
      steps.add(new Step(position, MAIN, "flock$c", arguments, null, 0, Set.of(event)));
    }
    Splitter splitter = new Splitter(steps);

    assertThat(splitter.split()).containsExactly(steps.subList(0, 3));
    assertThat(splitter.hasFolded()).isTrue();
  }
}
