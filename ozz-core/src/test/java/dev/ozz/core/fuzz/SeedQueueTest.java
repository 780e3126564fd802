package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.programs.Seed;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.text.ProgramParser;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeedQueueTest {
  @Test
  void saysWhatBecameOfASeedThatIsNotInTheCorpus() {
    Program program =
        new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.STRICT)
            .parse("p", "close(0x3)\n")
            .program();
    List<Seed> seeds = Stream.of("dull", "late").map(name -> new Seed(name, program)).toList();
    SeedQueue queue = new SeedQueue(seeds);

    queue.record(queue.next().orElseThrow(), SeedQueue.Fate.NOTHING_NEW);

    assertThat(queue.describe())
        .containsExactly(
            "Seed dull: ran, with no new coverage", "Seed late: still waiting when the run ended");
  }
}
