package dev.ozz.core.search;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tries all that can be tried with one program, best first, in steps that each take a moment. */
public final class ProgramSearch {
  private static final int MAX_INTERLEAVINGS = 128;

  private final PairSearch search;
  private final Predicate<CallPair> pairWanted;
  private final Focus focus;
  private final Predicate<Stage> stageWanted;
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final List<PairHints> hinted = new ArrayList<>();
  private final List<PairHints> moved = new ArrayList<>();
  private Stage stage = Stage.PROMISING;
  private long planned;

  /** The stages of a search, in their order. */
  public enum Stage {
    /** Sure and likely hints. */
    PROMISING,
    /** The same, of pairs in which one call makes what the other uses. */
    DEPENDENT,
    DOUBTFUL,
    /** Hints that only a move to the other CPU makes possible. */
    MOVED,
    /** In case the forecast is wrong. */
    FUTILE,
    /** Code with all its barriers has no hints, and may still hold a plain race. */
    INTERLEAVED
  }

  /** {@code stageWanted} is asked again when a stage's turn has come. */
  public ProgramSearch(
      TestProgram program,
      PairSearch search,
      Predicate<CallPair> pairWanted,
      Focus focus,
      Predicate<Stage> stageWanted) {
    this.search = search;
    this.pairWanted = pairWanted;
    this.focus = focus;
    this.stageWanted = stageWanted;
    steps.add(() -> start(program));
  }

  /** Does the next piece of work, unless the search is complete or over, and says if it did. */
  public boolean step() {
    if (steps.isEmpty() || search.isOver()) {
      return false;
    }
    steps.removeFirst().run();
    return true;
  }

  /** Runs until the search is complete or over. */
  public void run() {
    boolean more = true;
    while (more) {
      more = step();
    }
  }

  /** The stage that it has got to. */
  public Stage stage() {
    return stage;
  }

  /** Whether nothing is left to try. */
  public boolean isComplete() {
    return steps.isEmpty();
  }

  /** How many reorder tests the search has in all, as far as is known yet. Moves add to it late. */
  public long planned() {
    return planned;
  }

  /** The place of a hint among those of its pair, from 1. */
  public int rankOf(CallPair pair, Hint hint) {
    return Stream.concat(hinted.stream(), moved.stream())
        .filter(one -> one.pair().equals(pair))
        .mapToInt(one -> one.hints().indexOf(hint) + 1)
        .findFirst()
        .orElse(0);
  }

  private void start(TestProgram program) {
    JobResult inOrder = search.runInOrder(program, Job.Option.PROFILE);
    if (inOrder.survived()) {
      plan(program, inOrder);
    } else {
      steps.add(() -> startAfterCrash(program));
    }
  }

  /** A call that always crashes would end every test, and hide what the others do. */
  private void startAfterCrash(TestProgram program) {
    JobResult again = search.runInOrder(program, Job.Option.PROFILE);
    int crashing =
        again.calls().stream()
            .map(CallResult::status)
            .toList()
            .lastIndexOf(CallResult.Status.UNFINISHED);
    Optional<Program> parsed = program.parsed();
    if (again.survived() || crashing < 0 || parsed.isEmpty()) {
      plan(program, again);
    } else if (parsed.get().size() > 2) {
      steps.add(() -> start(TestProgram.of(parsed.get().without(crashing))));
    }
  }

  private void plan(TestProgram program, JobResult inOrder) {
    List<CallPair> pairs = search.pairsOf(program, inOrder).stream().filter(pairWanted).toList();
    List<CallPair> independent = pairs.stream().filter(pair -> !pair.passesResources()).toList();
    List<Trace> traces = inOrder.calls().stream().map(call -> new Trace(call.events())).toList();
    for (int i = 0; i < pairs.size(); i++) {
      CallPair pair = pairs.get(i);
      int number = i + 1;
      steps.add(
          () -> {
            search.announceProfile(number, pairs.size());
            keep(pair, Hints.rank(search.profile(pair)), hinted);
          });
    }
    steps.add(() -> rank(hinted, Stage.PROMISING, Stage.DEPENDENT, Stage.DOUBTFUL, Stage.FUTILE));
    for (Stage stage : List.of(Stage.PROMISING, Stage.DEPENDENT, Stage.DOUBTFUL)) {
      addStage(stage, () -> testsOf(hinted, stage));
    }
    addStage(
        Stage.MOVED,
        () ->
            pairs.stream()
                .filter(CallPair::mayMove)
                .<Runnable>map(pair -> () -> findMoves(pair, traces)));
    addStage(
        Stage.MOVED,
        () -> {
          rank(moved, Stage.PROMISING, Stage.DOUBTFUL);
          return Stream.concat(testsOf(moved, Stage.PROMISING), testsOf(moved, Stage.DOUBTFUL));
        });
    addStage(Stage.FUTILE, () -> testsOf(hinted, Stage.FUTILE));
    addStage(
        Stage.INTERLEAVED,
        () -> independent.stream().<Runnable>map(pair -> () -> interleave(pair)));
  }

  /** The steps of a stage are worked out when its turn comes, and go before all that waits. */
  private void addStage(Stage next, Supplier<Stream<Runnable>> work) {
    steps.add(
        () -> {
          stage = next;
          List<Runnable> own = stageWanted.test(next) ? work.get().toList() : List.of();
          for (int i = own.size() - 1; i >= 0; i--) {
            steps.addFirst(own.get(i));
          }
        });
  }

  private void keep(CallPair pair, List<Hint> hints, List<PairHints> into) {
    PairHints.of(pair, hints.stream().filter(focus::allows).toList()).ifPresent(into::add);
  }

  private void rank(List<PairHints> pairs, Stage... stages) {
    pairs.sort(PairHints.RANK);
    planned +=
        Stream.of(stages)
            .flatMap(stage -> HintOrder.of(pairs, stage).stream())
            .mapToLong(item -> item.hints().size())
            .sum();
  }

  private Stream<Runnable> testsOf(List<PairHints> pairs, Stage stage) {
    return HintOrder.of(pairs, stage).stream()
        .map(item -> () -> search.test(item.all().pair(), item.hints()));
  }

  /** Keeps the pair once for each place at which a thread could be moved, if that adds a hint. */
  private void findMoves(CallPair pair, List<Trace> inOrder) {
    LongSet onOneCpu = Moves.sharedOnOneCpu(inOrder.get(pair.first()), inOrder.get(pair.second()));
    if (onOneCpu.isEmpty()) {
      return;
    }
    List<PairProfile> profiles = search.profile(pair);
    LongSet known = LongOpenHashSet.toSet(Hints.rank(profiles).stream().flatMapToLong(Hint::keys));
    for (Plan.Point move : Moves.of(profiles, onOneCpu)) {
      CallPair withMove = pair.moving(move);
      keep(
          withMove,
          Hints.rank(search.profile(withMove)).stream()
              .filter(hint -> !hint.keys().allMatch(known::contains))
              .toList(),
          moved);
    }
  }

  private void interleave(CallPair pair) {
    search.interleave(
        pair,
        Schedules.withOneSwitch(search.profile(pair)).stream()
            .filter(plan -> plan.points().stream().anyMatch(point -> focus.allows(point.site())))
            .limit(MAX_INTERLEAVINGS)
            .toList());
  }
}
