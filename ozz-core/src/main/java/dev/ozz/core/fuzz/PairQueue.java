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

  private static final Comparator<Entry> RANK =
      Comparator.comparingInt((Entry entry) -> -entry.novelty())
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
   * @param news the communications that it was queued for
   * @param novelty how many of them were still untested when last counted
   * @param sharedOnOneCpu the sites at which its calls conflicted when they ran in order
   */
  record Entry(Program program, CallPair pair, LongSet news, int novelty, LongSet sharedOnOneCpu) {
    Entry moving(Plan.Point move) {
      return new Entry(program, pair.moving(move), news, novelty, LongSet.of());
    }
  }

  /**
   * The traces are those of the pair's threads in a sequential run.
   *
   * @param joinsCorpus whether the program does, and so stands for a new state
   */
  void offer(
      Program program, Supplier<CallPair> pair, Trace first, Trace second, boolean joinsCorpus) {
    LongSet communication = filter.communication(first, second);
    if (communication.isEmpty()) {
      return;
    }
    if (joinsCorpus) {
      reopen(first, second, communication);
      offerAgain(program, pair, first, second, communication);
    }
    LongSet news = communications.open(communication);
    if (news.isEmpty()) {
      if (!PairFilter.isLong(first, second) && filter.mayGiveHints(communication)) {
        known.offer(
            LeastTested.groupOf(communication), stateOf(first, second), program.size(), pair);
      }
      return;
    }
    communications.attempt(news);
    Entry entry =
        new Entry(program, pair.get(), news, news.size(), Moves.sharedOnOneCpu(first, second));
    if (PairFilter.isLong(first, second)) {
      add(longOnes, entry);
    } else {
      boolean likely = !entry.pair().starvesOthers() && filter.arePromising(first, second, news);
      add(likely ? promising : others, entry);
    }
  }

  /** Sites that gave no likely hint in one state count as new again if they promise one here. */
  private void reopen(Trace first, Trace second, LongSet communication) {
    LongSet promised = reopened.open(filter.promisedDespiteProfiles(first, second, communication));
    reopened.attempt(promised);
    filter.forget(promised);
    communications.reopen(promised);
  }

  /** In a new state, a reordering that was harmless before may do harm. */
  private void offerAgain(
      Program program, Supplier<CallPair> pair, Trace first, Trace second, LongSet communication) {
    LongSet withHints = filter.withHints(communication);
    if (!withHints.isEmpty() && filter.arePromising(first, second, withHints)) {
      ofCorpus.offer(LeastTested.groupOf(withHints), stateOf(first, second), program.size(), pair);
    }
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
                entry.program(), entry.pair(), entry.news(), novelty, entry.sharedOnOneCpu()));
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
