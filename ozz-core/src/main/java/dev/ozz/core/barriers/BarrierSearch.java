package dev.ozz.core.barriers;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.base.Progress;
import dev.ozz.core.hint.Covers;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.ProfiledRun;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.GuestThreads;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.generate.Mutator;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Mutation testing for barriers: drops each that a corpus reaches, and aims hints across it. */
public final class BarrierSearch {
  private static final int MAX_ADDED_CALLS = 4;
  private static final int MAX_HINTS = 16;
  private static final int FEW_HINTS = 4;

  private final Setup setup;
  private final BarrierTable table;
  private final TriageQueue triage;
  private final Queue<Program> unseen;
  private final BarrierPairs waiting = new BarrierPairs();
  private final List<Program> parents = Collections.synchronizedList(new ArrayList<>());
  private final AtomicLong programs = new AtomicLong();
  private final long start = System.nanoTime();

  /**
   * What to search.
   *
   * @param calls what may be added to the corpus's programs
   * @param time how long; what the corpus leaves of it goes to variants of its programs. Without
   *     it, the search ends with the corpus.
   */
  public record Setup(
      Target target,
      List<Program> corpus,
      CallSelection calls,
      Optional<Duration> time,
      boolean silentBugs,
      long randomSeed) {}

  public BarrierSearch(Setup setup, BarrierTable table, TriageQueue triage) {
    this.setup = setup;
    this.triage = triage;
    this.table = table;
    this.unseen = new ConcurrentLinkedQueue<>(setup.corpus());
  }

  public void run(Progress progress) {
    triage.resume(setup.calls()::descriptions, failure -> true);
    try {
      GuestThreads.run(
          setup.target().guests().limit(),
          setup.randomSeed(),
          this::work,
          () -> {
            long needed =
                table.all().stream().filter(one -> one.status() == Barrier.Status.NEEDED).count();
            progress.status(
                "programs %d  pairs waiting %d  barriers needed %d"
                    .formatted(programs.get(), waiting.size(), needed));
            return true;
          });
    } finally {
      noteNeeded();
      triage.noteUnjudged();
    }
  }

  /** The programs of the corpus that there was no time to run. */
  public int programsLeft() {
    return unseen.size();
  }

  /** The pairs of calls that there was no time to test. */
  public int pairsLeft() {
    return waiting.size();
  }

  public long programs() {
    return programs.get();
  }

  /** Those that show a barrier to be needed, and any others that turned up. */
  public List<FindingFolder> findings() {
    return triage.findings();
  }

  private void work(RandomGenerator random) {
    Mutator mutator = new Mutator(new Generator(setup.calls()));
    try (JobRunner runner = setup.target().start()) {
      PairSearch intact = new PairSearch(runner, false, new Listener(runner, null));
      WeakerForms weaker = new WeakerForms(setup, runner, intact);
      judge(runner);
      while (!timeIsUp()) {
        Program next = unseen.poll();
        Optional<BarrierPairs.Turn> turn = next == null ? waiting.next() : Optional.empty();
        if (next != null) {
          survey(next.repeatingLast(), true, intact);
        } else if (turn.isPresent()) {
          test(turn.get(), intact, weaker, runner);
        } else if (setup.time().isPresent() && !parents.isEmpty()) {
          Program parent = parents.get(random.nextInt(parents.size()));
          int added = random.nextInt(1, MAX_ADDED_CALLS + 1);
          survey(mutator.extend(parent, added, random), false, intact);
        } else {
          break;
        }
      }
      table.all().forEach(weaker::tryAll);
    }
  }

  private boolean timeIsUp() {
    return setup.time().filter(time -> System.nanoTime() - start >= time.toNanos()).isPresent();
  }

  /** Notes which barriers a program runs, and queues its pairs that talk across one. */
  private void survey(Program program, boolean ofCorpus, PairSearch search) {
    TestProgram compiled = TestProgram.of(program);
    if (!Job.fits(compiled.executable())) {
      return;
    }
    JobResult result = search.runInOrder(compiled, Job.Option.PROFILE);
    programs.incrementAndGet();
    List<ProfiledRun> runs =
        Stream.concat(
                Stream.of(new ProfiledRun(compiled, result)),
                search.withTimersFired(compiled, result).stream())
            .toList();
    Set<Barrier> reached = new HashSet<>();
    runs.forEach(run -> run.result().profiles().map(table::in).forEach(reached::addAll));
    reached.forEach(Barrier::noteProgram);
    if (reached.isEmpty() || !result.survived()) {
      return;
    }
    if (ofCorpus) {
      parents.add(program);
      runs.forEach(this::lookForCovers);
    }
    runs.forEach(run -> run.candidates().forEach(candidate -> offer(run, candidate)));
  }

  /** Calls that only meet under a lock give no pair to test, so this goes by the run in order. */
  private void lookForCovers(ProfiledRun run) {
    IdentityHashMap<Trace, Set<Barrier>> held = new IdentityHashMap<>();
    for (ProfiledRun.Candidate candidate : run.candidates()) {
      for (int thread = 0; thread < 2; thread++) {
        Trace own = candidate.trace(thread);
        Trace other = candidate.trace(1 - thread);
        if (PairFilter.isLong(own, other)
            || held.computeIfAbsent(own, one -> table.in(one.events())).isEmpty()) {
          continue;
        }
        for (Barrier barrier : table.between(own, other)) {
          if (barrier.wantsCover()) {
            Covers.of(own, other, barrier.sites())
                .ifPresent(cover -> barrier.noteCover(cover, setup.target()));
          }
        }
      }
    }
  }

  private void offer(ProfiledRun run, ProfiledRun.Candidate candidate) {
    Trace one = candidate.trace0();
    Trace other = candidate.trace1();
    LongSet communication =
        PairFilter.isLong(one, other) ? LongSet.of() : one.communicationWith(other);
    if (!communication.isEmpty()) {
      int events = one.events().size() + other.events().size();
      waiting.offer(
          new BarrierPairs.Entry(run.pairOf(candidate), events),
          between(one, other),
          communication);
    }
  }

  /** The profiles are paid for, so the pair's other barriers get their likely hints too. */
  private void test(
      BarrierPairs.Turn turn, PairSearch intact, WeakerForms weaker, JobRunner runner) {
    long began = System.nanoTime();
    CallPair pair = turn.entry().pair();
    List<PairProfile> profiles = intact.profile(pair);
    Set<Barrier> barriers = new LinkedHashSet<>();
    profiles.forEach(profile -> barriers.addAll(between(profile.of(0), profile.of(1))));
    for (Barrier barrier : barriers) {
      List<Hint> hints =
          timeIsUp() ? List.of() : hintsAcross(barrier, profiles, barrier.equals(turn.barrier()));
      if (hints.isEmpty()) {
        continue;
      }
      if (barrier.status() != Barrier.Status.NEEDED) {
        barrier.notePair();
        JobRunner without =
            runner.dropping(
                Stream.concat(setup.target().dropped().stream(), barrier.replacedBy(Form.NOTHING))
                    .toList());
        new PairSearch(without, setup.silentBugs(), new Listener(runner, barrier))
            .test(pair, hints);
      }
      barrier.keepForWeakerForms(pair);
      weaker.tryAll(barrier);
    }
    waiting.charge(turn.barrier(), Duration.ofNanos(System.nanoTime() - began));
  }

  private static List<Hint> hintsAcross(
      Barrier barrier, List<PairProfile> profiles, boolean thoroughly) {
    List<Hint> all = Hints.across(profiles, barrier.sites(), Form.NOTHING.order());
    return Stream.concat(
            all.stream().filter(hint -> !hint.doubtful()).limit(thoroughly ? MAX_HINTS : FEW_HINTS),
            all.stream()
                .filter(hint -> thoroughly && hint.prospect().outlook() == Outlook.DOUBTFUL)
                .limit(FEW_HINTS))
        .toList();
  }

  private void judge(JobRunner runner) {
    triage.judgeAll(runner);
    noteNeeded();
  }

  /** Triage leaves a drop in a failure only if the same test is quiet with the barrier in. */
  private void noteNeeded() {
    for (TriageQueue.Result result : triage.results()) {
      if (result.finding().verdict() == Verdict.REORDERING) {
        result
            .failure()
            .dropped()
            .forEach(
                name ->
                    table.named(name).ifPresent(barrier -> barrier.noteNeeded(result.folder())));
      }
    }
  }

  /** Follows the runs that lack one barrier, or none. */
  private final class Listener implements PairSearch.Listener {
    private final JobRunner runner;
    private final @Nullable Barrier barrier;

    Listener(JobRunner runner, @Nullable Barrier barrier) {
      this.runner = runner;
      this.barrier = barrier;
    }

    @Override
    public long tests() {
      return barrier == null ? 0 : barrier.tried().tests();
    }

    @Override
    public void tested(CallPair pair, Hint hint, JobResult result) {
      requireNonNull(barrier).noteTest(result.test().effective());
    }

    @Override
    public void failed(Failure failure) {
      triage.add(barrier == null ? failure : failure.dropping(List.of(barrier.name())), runner);
      judge(runner);
    }

    @Override
    public boolean isOver() {
      return barrier != null && barrier.status() == Barrier.Status.NEEDED;
    }
  }

  private Set<Barrier> between(Trace one, Trace other) {
    Set<Barrier> barriers = new LinkedHashSet<>(table.between(one, other));
    barriers.addAll(table.between(other, one));
    return barriers;
  }
}
