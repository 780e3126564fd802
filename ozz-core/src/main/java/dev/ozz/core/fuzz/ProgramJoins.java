package dev.ozz.core.fuzz;

import dev.ozz.core.hint.AccessIndex;
import dev.ozz.core.hint.Trace;
import dev.ozz.syzlang.generate.Splice;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.Optional;

/**
 * Corpus programs whose last calls would talk in a new way if they shared their resources. Mutation
 * brings two such calls together only by luck.
 */
final class ProgramJoins {
  private static final int MAX_WAITING = 20_000;
  private static final int MAX_PER_PROGRAM = 16;
  private static final int MAX_ATTEMPTS = 2;

  private static final Comparator<Join> RANK =
      Comparator.comparingDouble(
          join -> -Math.log1p(join.news().size()) / (join.cost() * join.cost()));

  private final PairQueue pairs;
  private final AccessIndex<Member> index = new AccessIndex<>();
  private final AttemptTracker tried = new AttemptTracker(MAX_ATTEMPTS);
  private final BoundedQueue<Join> waiting = new BoundedQueue<>(RANK, MAX_WAITING);

  /** A corpus program. It is compared by identity, since comparing programs is dear. */
  private static final class Member {
    private final Program program;
    private final double cost;

    Member(Program program, double cost) {
      this.program = program;
      this.cost = cost;
    }
  }

  private record Join(Member host, Member donor, LongSet news) {
    double cost() {
      return host.cost + donor.cost;
    }
  }

  ProgramJoins(PairQueue pairs) {
    this.pairs = pairs;
  }

  /** {@code last} is the trace of the program's last call. */
  synchronized void add(Program program, double cost, Trace last) {
    Member member = new Member(program, cost);
    index.add(member, last).entrySet().stream()
        // Without a resource in common, one address is most likely two objects.
        .filter(talk -> Splice.canShare(program, talk.getKey().program))
        .map(talk -> joinOf(member, talk.getKey(), talk.getValue()))
        .filter(join -> !join.news().isEmpty())
        .sorted(RANK)
        .limit(MAX_PER_PROGRAM)
        .forEach(waiting::add);
  }

  /** The longer program has put its resources into the rarer state, so it keeps them. */
  private Join joinOf(Member one, Member other, LongSet communication) {
    boolean hosts = one.program.size() >= other.program.size();
    return new Join(hosts ? one : other, hosts ? other : one, newsAmong(communication));
  }

  /** A program whose last two calls are the pair. */
  synchronized Optional<Program> next() {
    for (Optional<Join> next = waiting.poll(); next.isPresent(); next = waiting.poll()) {
      Join join = next.get();
      LongSet news = newsAmong(join.news());
      if (news.size() == join.news().size()) {
        tried.attempt(news);
        return Splice.join(join.host().program, join.donor().program);
      }
      if (!news.isEmpty()) {
        waiting.add(new Join(join.host(), join.donor(), news));
      }
    }
    return Optional.empty();
  }

  private LongSet newsAmong(LongSet communication) {
    return pairs.newsAmong(tried.open(communication));
  }
}
