package dev.ozz.core.barriers;

import dev.ozz.core.base.Progress;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.runner.GuestThreads;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.target.Subject;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.generate.Mutator;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/** Mutation testing for barriers: drops each that a corpus reaches, and aims hints across it. */
public final class BarrierSearch {
  private static final int MAX_ADDED_CALLS = 4;

  private final Setup setup;
  private final BarrierTable table;
  private final Queue<Program> unseen;
  private final BarrierPairs leads = new BarrierPairs();
  private final List<Program> parents = Collections.synchronizedList(new ArrayList<>());
  private final Set<String> heard = ConcurrentHashMap.newKeySet();
  private final Set<FindingFolder> findings = Collections.synchronizedSet(new LinkedHashSet<>());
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
      Subject subject,
      Workdir workdir,
      List<Program> corpus,
      CallSelection calls,
      Optional<Duration> time,
      boolean silentBugs,
      long randomSeed) {}

  public BarrierSearch(Setup setup, BarrierTable table) {
    this.setup = setup;
    this.table = table;
    this.unseen = new ConcurrentLinkedQueue<>(setup.corpus());
  }

  public void run(Progress progress) {
    GuestThreads.run(
        setup.subject().guests().limit(),
        setup.randomSeed(),
        this::work,
        () -> {
          long needed =
              table.all().stream().filter(one -> one.status() == Barrier.Status.NEEDED).count();
          progress.status(
              "programs %d  pairs waiting %d  barriers needed %d"
                  .formatted(programs.get(), leads.size(), needed));
          return true;
        });
  }

  /** The programs of the corpus that there was no time to run. */
  public int programsLeft() {
    return unseen.size();
  }

  /** The pairs of calls that there was no time to test. */
  public int pairsLeft() {
    return leads.size();
  }

  public long programs() {
    return programs.get();
  }

  /** Those that show a barrier to be needed, and any others that turned up. */
  public List<FindingFolder> findings() {
    return List.copyOf(findings);
  }

  private void work(RandomGenerator random) {
    Mutator mutator = new Mutator(new Generator(setup.calls()));
    Subject subject = setup.subject();
    try (JobRunner runner = new JobRunner(subject.guests().start(), subject.sites(), () -> false)) {
      while (!timeIsUp()) {
        Program next = unseen.poll();
        Optional<BarrierPairs.Turn> lead = next == null ? leads.next() : Optional.empty();
        if (next != null) {
          survey(next.repeatingLast(), true, runner);
        } else if (lead.isPresent()) {
          follow(lead.get(), runner);
        } else if (setup.time().isPresent() && !parents.isEmpty()) {
          Program parent = parents.get(random.nextInt(parents.size()));
          int added = random.nextInt(1, MAX_ADDED_CALLS + 1);
          survey(mutator.extend(parent, added, random), false, runner);
        } else {
          return;
        }
      }
    }
  }

  private boolean timeIsUp() {
    return setup.time().filter(time -> System.nanoTime() - start >= time.toNanos()).isPresent();
  }

  /** Notes which barriers a program runs, and queues its pairs that talk across one. */
  private void survey(Program program, boolean ofCorpus, JobRunner runner) {
    Executable executable = Lowering.lower(program);
    if (!Job.fits(executable)) {
      return;
    }
    JobResult result = runner.run(Job.sequential(executable, Job.Option.PROFILE));
    programs.incrementAndGet();
    Set<Barrier> reached = new HashSet<>();
    result.calls().forEach(call -> reached.addAll(table.in(call.events())));
    reached.forEach(Barrier::noteProgram);
    if (reached.isEmpty() || !result.survived()) {
      return;
    }
    if (ofCorpus) {
      parents.add(program);
    }
    List<Trace> traces = result.calls().stream().map(call -> new Trace(call.events())).toList();
    for (int second = 1; second < traces.size(); second++) {
      for (int first = 0; first < second; first++) {
        Trace one = traces.get(first);
        Trace other = traces.get(second);
        LongSet communication =
            PairFilter.isLong(one, other) ? LongSet.of() : one.communicationWith(other);
        if (!communication.isEmpty()) {
          CallPair pair = CallPair.of(executable, first, second, result.slots());
          int events = one.events().size() + other.events().size();
          leads.offer(
              new BarrierPairs.Lead(program, pair, events), between(one, other), communication);
        }
      }
    }
  }

  /** The profiles are paid for, so the pair's other barriers get their likely hints too. */
  private void follow(BarrierPairs.Turn turn, JobRunner runner) {
    long began = System.nanoTime();
    List<PairProfile> profiles = turn.lead().pair().profile(runner);
    Set<Barrier> barriers = new LinkedHashSet<>();
    profiles.forEach(profile -> barriers.addAll(between(profile.of(0), profile.of(1))));
    for (Barrier barrier : barriers) {
      if (!timeIsUp()) {
        Mutant mutant = new Mutant(setup, barrier, runner, heard);
        findings.addAll(mutant.test(turn.lead(), profiles, barrier.equals(turn.barrier())));
      }
    }
    leads.charge(turn.barrier(), Duration.ofNanos(System.nanoTime() - began));
  }

  private Set<Barrier> between(Trace one, Trace other) {
    Set<Barrier> barriers = new LinkedHashSet<>(table.between(one, other));
    barriers.addAll(table.between(other, one));
    return barriers;
  }
}
