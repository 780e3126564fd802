package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The pairs of calls that wait for reorder tests. A pair is worth testing if its calls talk through
 * sites that no tested pair has used: that is a second kind of coverage, beside KCOV's edges.
 */
final class PairQueue {
  /** How many pairs may queue for one communication before it counts as known. */
  private static final int MAX_OFFERS = 3;

  private static final int MAX_WAITING = 20_000;

  /** See {@link TypicalTime#costOf}. */
  private static final double TOO_DEAR_TO_REPEAT = 10;

  private static final Comparator<Entry> RANK =
      Comparator.comparingDouble((Entry entry) -> -Math.sqrt(entry.novelty()) / entry.cost())
          .thenComparingInt(entry -> entry.program().size());

  private final AttemptTracker communications = new AttemptTracker(MAX_OFFERS);
  private final AttemptTracker reopened = new AttemptTracker(MAX_OFFERS);
  private final PairFilter filter = new PairFilter();
  private final AttemptTracker movedAt = new AttemptTracker(1);
  private final BoundedQueue<Entry> promising = new BoundedQueue<>(RANK, MAX_WAITING);
  private final BoundedQueue<Entry> others = new BoundedQueue<>(RANK, MAX_WAITING);
  private final BoundedQueue<Entry> longOnes = new BoundedQueue<>(RANK, MAX_WAITING);
  private final LeastTested<CallPair> known = new LeastTested<>();
  private final LeastTested<CallPair> ofCorpus = new LeastTested<>();

  /**
   * A waiting pair.
   *
   * @param cost that of its program; see {@link TypicalTime#costOf}
   * @param news the communications that it was queued for
   * @param novelty how many of them were still untested when last counted
   * @param sharedOnOneCpu the sites at which its calls conflicted when they ran in order
   */
  record Entry(
      Program program,
      double cost,
      CallPair pair,
      LongSet news,
      int novelty,
      LongSet sharedOnOneCpu) {
    Entry moving(Plan.Point move) {
      return new Entry(program, cost, pair.moving(move), news, novelty, LongSet.of());
    }
  }

  /**
   * The traces are those of the pair's threads in a sequential run.
   *
   * @param joinsCorpus whether the program does, and so stands for a new state
   */
  void offer(
      Program program,
      double cost,
      Supplier<CallPair> pair,
      Trace first,
      Trace second,
      boolean joinsCorpus) {
    PairFilter.Talk talk = filter.talkOf(first, second);
    LongSet communication = talk.communication();
    if (communication.isEmpty()) {
      return;
    }
    boolean repeatable = cost <= TOO_DEAR_TO_REPEAT && !PairFilter.isLong(first, second);
    if (joinsCorpus) {
      reopen(talk);
    }
    if (joinsCorpus && repeatable) {
      // In a new state, a reordering that was harmless before may do harm.
      LongSet withHints = filter.withHints(communication);
      if (!withHints.isEmpty() && talk.isPromising(withHints)) {
        ofCorpus.offer(
            LeastTested.groupOf(withHints), stateOf(first, second), program.size(), pair);
      }
    }
    LongSet news = newsAmong(communication);
    if (news.isEmpty()) {
      if (repeatable && filter.mayGiveHints(communication)) {
        known.offer(
            LeastTested.groupOf(communication), stateOf(first, second), program.size(), pair);
      }
      return;
    }
    communications.attempt(news);
    Entry entry =
        new Entry(
            program, cost, pair.get(), news, news.size(), Moves.sharedOnOneCpu(first, second));
    if (PairFilter.isLong(first, second)) {
      add(longOnes, entry);
    } else {
      boolean likely = !entry.pair().starvesOthers() && talk.isPromising(news);
      add(likely ? promising : others, entry);
    }
  }

  /** Those of these ways to talk for which a pair would still be queued. */
  LongSet newsAmong(LongSet communication) {
    return communications.open(communication);
  }

  /** Sites that gave no likely hint in one state count as new again if they promise one here. */
  private void reopen(PairFilter.Talk talk) {
    LongSet promised = reopened.open(talk.promisedDespiteProfiles());
    reopened.attempt(promised);
    filter.forget(promised);
    communications.reopen(promised);
  }

  private static long stateOf(Trace first, Trace second) {
    return HashCommon.mix(first.stateKey()) + second.stateKey();
  }

  Optional<CallPair> nextOfCorpus() {
    return ofCorpus.next();
  }

  /** Whether no pair has had a move at this site yet. From now on, one has. */
  boolean claim(Plan.Point move) {
    return !movedAt.finish(LongSet.of(move.site())).isEmpty();
  }

  /** A promising pair is one whose sequential run already shows a hint that may have an effect. */
  synchronized Optional<Entry> next(boolean ofPromising) {
    return ofPromising ? next(promising) : next(others).or(() -> next(longOnes));
  }

  /** A pair that talks in no new way. Its sites may still fail in this state. */
  Optional<CallPair> nextKnown() {
    return known.next();
  }

  private Optional<Entry> next(BoundedQueue<Entry> queue) {
    for (Optional<Entry> next = queue.poll(); next.isPresent(); next = queue.poll()) {
      Entry entry = next.get();
      int novelty = communications.countNotDone(entry.news());
      if (queue == promising && novelty > 0 && !filter.mayGiveHints(entry.news())) {
        add(others, entry);
      } else if (novelty == entry.novelty()) {
        return Optional.of(entry);
      } else if (novelty > 0) {
        queue.add(
            new Entry(
                entry.program(),
                entry.cost(),
                entry.pair(),
                entry.news(),
                novelty,
                entry.sharedOnOneCpu()));
      }
    }
    return Optional.empty();
  }

  void profiled(Entry entry, List<PairProfile> profiles, List<Hint> hints) {
    filter.learn(entry.news(), entry.sharedOnOneCpu(), profiles, hints);
  }

  /** Call it once the hints of these profiles have run. */
  void tested(List<PairProfile> profiles) {
    profiles.forEach(one -> communications.finish(one.thread0().communicationWith(one.thread1())));
  }

  private synchronized void add(BoundedQueue<Entry> queue, Entry entry) {
    queue.add(entry);
  }
}
