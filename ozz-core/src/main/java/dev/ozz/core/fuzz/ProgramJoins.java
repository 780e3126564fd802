package dev.ozz.core.fuzz;

import dev.ozz.core.hint.AccessIndex;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.CallResult;
import dev.ozz.syzlang.generate.Splice;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Corpus programs whose last calls would talk in a new way in one program. Mutation brings two such
 * calls together only by luck.
 */
final class ProgramJoins {
  private static final int MAX_WAITING = 20_000;
  private static final int MAX_PER_PROGRAM = 24;
  private static final int MAX_ATTEMPTS = 2;
  private static final Comparator<Join> RANK =
      Comparator.comparingDouble(join -> -join.worth() / join.cost());

  private final PairQueue pairs;
  private final SiteTable sites;
  private final AccessIndex<Member> index = new AccessIndex<>(member -> member.program.size());
  private final AttemptTracker tried = new AttemptTracker(MAX_ATTEMPTS);
  private final FollowedLeads followed = new FollowedLeads();
  private final VisitCounts programsBySite = new VisitCounts();
  private final BoundedQueue<Join> waiting = new BoundedQueue<>(RANK, MAX_WAITING);

  /** A corpus program. It is compared by identity, since comparing programs is dear. */
  private static final class Member {
    private final Program program;
    private final double cost;
    private final boolean sleeps;

    Member(Program program, double cost, boolean sleeps) {
      this.program = program;
      this.cost = cost;
      this.sleeps = sleeps;
    }
  }

  /** A lead, with the sites that store and load. */
  private record Way(Lead lead, long store, long load) {}

  /** {@code worth} is that of the ways when it was last looked at. */
  private record Join(Member writer, Member reader, LongSet news, List<Way> ways, double worth) {
    double cost() {
      return writer.cost + reader.cost;
    }

    List<Lead> leads() {
      return ways.stream().map(Way::lead).toList();
    }
  }

  ProgramJoins(PairQueue pairs, SiteTable sites) {
    this.pairs = pairs;
    this.sites = sites;
  }

  /** {@code run} is a profiled run that starts with this corpus program. */
  synchronized void add(Program program, InOrderRuns.Run run) {
    List<CallResult> calls = run.result().calls().subList(0, program.size());
    Stream<Event> setUp =
        calls.stream().limit(program.size() - 1L).flatMap(call -> call.events().stream());
    CallResult result = calls.get(program.size() - 1);
    Trace last = new Trace(result.events());
    Member member = new Member(program, PairRating.costOf(run.cost(), last), result.sleeps());
    LongOpenHashSet.toSet(last.events().stream().mapToLong(Event::site))
        .forEach(programsBySite::add);
    LongSet places = new LongOpenHashSet();
    index.add(member, setUp, last).entrySet().stream()
        .map(talk -> joinOf(talk.getKey(), talk.getValue()))
        .sorted(RANK)
        .filter(join -> places.addAll(join.leads().stream().map(Lead::place).toList()))
        .limit(MAX_PER_PROGRAM)
        .forEach(waiting::add);
  }

  private Join joinOf(AccessIndex.Sides<Member> sides, List<AccessIndex.Link> all) {
    // Without a resource in common, one address of the programs' own making is two objects.
    List<AccessIndex.Link> links =
        Splice.canShare(sides.writer().program, sides.reader().program)
            ? all
            : all.stream().filter(AccessIndex.Link::global).toList();
    LongSet news =
        newsAmong(LongOpenHashSet.toSet(links.stream().mapToLong(AccessIndex.Link::communication)));
    List<Way> ways =
        links.stream()
            .filter(link -> news.contains(link.communication()))
            .map(
                link ->
                    new Way(
                        Lead.of(link, sides.writer().sleeps, sites),
                        link.store().site(),
                        link.load().site()))
            .distinct()
            .toList();
    return new Join(sides.writer(), sides.reader(), news, ways, worthOf(ways));
  }

  /** Code that most programs run, such as the allocator's, says little about these two. */
  private double worthOf(List<Way> ways) {
    return ways.stream()
        .mapToDouble(
            way ->
                followed.worthOf(way.lead())
                    / Math.sqrt(
                        (double) programsBySite.of(way.store()) * programsBySite.of(way.load())))
        .max()
        .orElse(0);
  }

  /** A program whose last two calls are the pair. */
  synchronized Optional<Program> next() {
    Optional<Join> next = waiting.pollUpdated(this::updated);
    next.ifPresent(
        join -> {
          tried.attempt(join.news());
          followed.addAll(join.leads());
        });
    return next.flatMap(join -> programOf(join.writer().program, join.reader().program));
  }

  /**
   * The writer goes first, so that the reader shows what it does with the new values. The longer
   * program has put its resources into the rarer state, so it keeps them.
   */
  private static Optional<Program> programOf(Program writer, Program reader) {
    return writer.size() >= reader.size()
        ? Splice.join(writer, reader)
        : Splice.join(reader, writer).map(ProgramJoins::swappingLast);
  }

  private static Program swappingLast(Program program) {
    List<Call> calls = new ArrayList<>(program.calls());
    Collections.swap(calls, calls.size() - 2, calls.size() - 1);
    return Program.of(calls);
  }

  private Optional<Join> updated(Join join) {
    return Optional.of(newsAmong(join.news()))
        .filter(news -> !news.isEmpty())
        .map(
            news ->
                new Join(join.writer(), join.reader(), news, join.ways(), worthOf(join.ways())));
  }

  private LongSet newsAmong(LongSet communication) {
    return pairs.newsAmong(tried.open(communication));
  }
}
