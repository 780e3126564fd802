package dev.ozz.core.fuzz;

import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.generate.Mutator;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Comes up with the next programs to run. */
final class ProgramGenerator {
  private static final int MAX_ADDED_CALLS = 8;
  private static final int PROGRAMS_PER_STEERING = 300;

  /** Some stay unsteered, or the calls that are known to pay would hide the rest. */
  private static final double UNSTEERED = 0.1;

  private static final double UNSTEERED_WITH_FOCUS = 0.5;

  private final CampaignSettings settings;
  private final Corpus corpus;
  private final CoverageGains gains;
  private final FocusMap focusMap;
  private final RandomGenerator random;
  private final Generator even;
  private Generator steered;
  private int steeredBy;
  private int sinceSteering;

  ProgramGenerator(
      CampaignSettings settings,
      Corpus corpus,
      CoverageGains gains,
      FocusMap focusMap,
      RandomGenerator random) {
    this.settings = settings;
    this.corpus = corpus;
    this.gains = gains;
    this.focusMap = focusMap;
    this.random = random;
    this.even = new Generator(settings.calls());
    this.steered = even;
  }

  CoverageGains.Way chooseWay() {
    boolean mutates = settings.has(CampaignSettings.Flag.GUIDED) && !corpus.programs().isEmpty();
    return mutates ? gains.choose(random) : CoverageGains.Way.GENERATE;
  }

  List<Program> next(CoverageGains.Way way, int count) {
    sinceSteering += count;
    steer();
    return Stream.generate(() -> next(way)).limit(count).toList();
  }

  /** The program with one more call, in as many ways. */
  List<Program> continuations(Program program, int count) {
    Mutator mutator = new Mutator(even, settings.frozen());
    return Stream.generate(() -> mutator.append(program, random)).limit(count).toList();
  }

  private Program next(CoverageGains.Way way) {
    double unsteered = steeredBy > 0 ? UNSTEERED_WITH_FOCUS : UNSTEERED;
    Generator generator = random.nextDouble() < unsteered ? even : steered;
    Mutator mutator = new Mutator(generator, settings.frozen());
    return switch (way) {
      case GENERATE -> generator.generate(random);
      case EXTEND ->
          mutator.extend(corpus.next(random), random.nextInt(2, MAX_ADDED_CALLS + 1), random);
      case MUTATE -> mutator.mutate(corpus.next(random), corpus.programs(), random);
    };
  }

  /**
   * Gives the calls that reach the focus as much weight as all the others together. Without such
   * calls, each weighs the coverage that it has gained.
   */
  private void steer() {
    CallSelection calls = settings.calls();
    if (focusMap.calls().size() > steeredBy) {
      Set<Syscall> leading = Set.copyOf(focusMap.calls());
      double weight = (double) calls.calls().size() / leading.size();
      steered = new Generator(calls, call -> leading.contains(call) ? weight : 1);
      steeredBy = leading.size();
    } else if (steeredBy == 0
        && sinceSteering >= PROGRAMS_PER_STEERING
        && settings.has(CampaignSettings.Flag.GUIDED)) {
      steered = new Generator(calls, gains.callWeights());
      sinceSteering = 0;
    }
  }
}
