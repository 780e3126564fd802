package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Algorithm 1 of the OZZ paper: from the profiles of a pair to its ranked hints. */
public final class Hints {
  public static final int MAX_PER_PAIR = 512;

  /** How many passes through a loop get hints of their own. */
  private static final int MAX_PASSES = 8;

  private static final Comparator<Candidate> RANK =
      Comparator.comparing(Candidate::shape)
          .thenComparing(Comparator.comparingInt(Candidate::weight).reversed())
          .thenComparing(Candidate::kind);

  /** What stays the same from one pass through a loop to the next. */
  private record Code(ReorderKind kind, Candidate.Shape shape, int thread, long at, long pivot) {
    static Code of(Candidate one) {
      Plan.Point point = one.point();
      return new Code(one.kind(), one.shape(), point.thread(), point.site(), one.pivot().site());
    }
  }

  /** Tells plans apart without building them. Addresses differ between profiles, so it has none. */
  private record Outline(Plan.Point point, long firstSite, int firstOccurrence, int requests) {
    static Outline of(Candidate one) {
      Event first = one.requested().get(0).event();
      return new Outline(one.point(), first.site(), first.occurrence(), one.requested().size());
    }
  }

  private Hints() {}

  /**
   * The hints for either call, best first: those that reorder most accesses lead.
   *
   * @param profiles the pair with each call first, since a call's path depends on what it finds
   */
  public static List<Hint> rank(List<PairProfile> profiles) {
    List<Candidate> all = new ArrayList<>();
    for (PairProfile profile : profiles) {
      for (int thread = 0; thread < 2; thread++) {
        List<Step> steps = profile.of(thread).against(profile.of(1 - thread));
        Prospects prospects = new Prospects(profile, thread);
        Stream.concat(StoreHints.of(thread, steps).stream(), LoadHints.of(thread, steps).stream())
            .forEach(one -> all.add(prospects.isDoubtful(one) ? one.doubted() : one));
      }
    }
    all.sort(RANK);
    return firstPassesFirst(all)
        .limit(MAX_PER_PAIR)
        .map(Candidate::toHint)
        .filter(hint -> !hint.reordered().isEmpty())
        .toList();
  }

  /** Drops repeated plans, and keeps one long loop from crowding out the rest of the call. */
  private static Stream<Candidate> firstPassesFirst(List<Candidate> ranked) {
    Set<Outline> outlines = new HashSet<>();
    Map<Code, Integer> passes = new HashMap<>();
    List<Candidate> first = new ArrayList<>();
    List<Candidate> later = new ArrayList<>();
    for (Candidate candidate : ranked) {
      if (outlines.add(Outline.of(candidate))) {
        int pass = passes.merge(Code.of(candidate), 1, Integer::sum);
        if (pass <= MAX_PASSES) {
          (pass == 1 ? first : later).add(candidate);
        }
      }
    }
    return Stream.concat(first.stream(), later.stream())
        .sorted(Comparator.comparing(Candidate::shape));
  }
}
