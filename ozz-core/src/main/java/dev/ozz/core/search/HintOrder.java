package dev.ozz.core.search;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Prospect;
import dev.ozz.core.pair.CallPair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the hints of all the pairs of a program in the order in which they are tried. */
final class HintOrder {
  /** Every pair's best few hints run before any pair's others. */
  private static final int BEST_HINTS = 3;

  private static final int MAX_FUTILE_HINTS = 48;

  /** Hints that run side by side, and so share their set-up. */
  record Item(PairHints all, List<Hint> hints) {}

  private HintOrder() {}

  static List<Item> of(List<PairHints> pairs, ProgramSearch.Stage stage) {
    List<Item> best = new ArrayList<>();
    List<Item> others = new ArrayList<>();
    for (PairHints pair : pairs) {
      Map<Prospect, List<Hint>> alike =
          pair.hints().stream()
              .filter(hint -> stageOf(pair.pair(), hint) == stage)
              .limit(stage == ProgramSearch.Stage.FUTILE ? MAX_FUTILE_HINTS : Hints.MAX_PER_PAIR)
              .collect(Collectors.groupingBy(Hint::prospect, TreeMap::new, Collectors.toList()));
      for (List<Hint> hints : alike.values()) {
        int split = Math.min(BEST_HINTS, hints.size());
        best.add(new Item(pair, hints.subList(0, split)));
        if (split < hints.size()) {
          others.add(new Item(pair, hints.subList(split, hints.size())));
        }
      }
    }
    Comparator<Item> byProspect = Comparator.comparing(item -> item.hints().get(0).prospect());
    return Stream.concat(best.stream().sorted(byProspect), others.stream().sorted(byProspect))
        .sorted(Comparator.comparing(item -> !item.hints().get(0).prospect().cyclic()))
        .toList();
  }

  private static ProgramSearch.Stage stageOf(CallPair pair, Hint hint) {
    return switch (hint.prospect().outlook()) {
      case SURE, LIKELY ->
          pair.passesResources() ? ProgramSearch.Stage.DEPENDENT : ProgramSearch.Stage.PROMISING;
      case DOUBTFUL -> ProgramSearch.Stage.DOUBTFUL;
      case FUTILE -> ProgramSearch.Stage.FUTILE;
    };
  }
}
