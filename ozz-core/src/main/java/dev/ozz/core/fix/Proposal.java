package dev.ozz.core.fix;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.patch.SourceOutline;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.site.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One way to mend a finding.
 *
 * @param barriers such as "smp_wmb() in publish()", in the order of the sides
 * @param files the new content of each file that changes
 */
record Proposal(List<String> barriers, Map<String, byte[]> files) {
  private static final int MAX_PROPOSALS = 3;
  private static final Pattern FIELD = Pattern.compile("(?<=->|\\.)\\w+");
  private static final String ANY_FULL = "smp_mb\\w*|smp_store_mb";
  private static final Pattern AFTER_LOAD =
      primitives("smp_load_acquire|smp_rmb|rcu_dereference\\w*|(?:atomic|test_bit)\\w*_acquire");
  private static final Pattern BEFORE_STORE =
      primitives("smp_store_release|smp_wmb|rcu_assign_pointer|atomic\\w*_release");
  private static final Pattern BETWEEN_STORE_AND_LOAD =
      primitives("set_current_state|prepare_to_wait\\w*|wait_event\\w*|s?wq_has_sleeper");

  /** The best first. Empty if one side has no safe edit. */
  static List<Proposal> of(List<Side> sides, Function<String, CFile> source) {
    return Stream.concat(
            Side.outermost(sides).stream().flatMap(one -> ranked(List.of(one), source)).limit(1),
            ranked(sides, source))
        .limit(MAX_PROPOSALS)
        .toList();
  }

  private static Stream<Proposal> ranked(List<Side> sides, Function<String, CFile> source) {
    List<List<Idioms.Idiom>> choices =
        sides.stream()
            .map(side -> Idioms.of(side, source.apply(side.missing().barrier().file())))
            .toList();
    if (choices.stream().anyMatch(List::isEmpty)) {
      return Stream.of();
    }
    return IntStream.range(0, choices.stream().mapToInt(List::size).max().orElse(0))
        .mapToObj(
            rank -> choices.stream().map(all -> all.get(Math.min(rank, all.size() - 1))).toList())
        .flatMap(chosen -> of(sides, chosen, source).stream());
  }

  private static Optional<Proposal> of(
      List<Side> sides, List<Idioms.Idiom> chosen, Function<String, CFile> source) {
    List<String> barriers =
        IntStream.range(0, sides.size())
            .mapToObj(
                i ->
                    "%s in %s()"
                        .formatted(
                            chosen.get(i).primitive(), sides.get(i).missing().barrier().function()))
            .toList();
    Map<String, List<Edit>> edits = new TreeMap<>();
    for (int i = 0; i < sides.size(); i++) {
      Side side = sides.get(i);
      String partner = side.paired() ? barriers.get(1 - i) : existingPartner(side, source);
      Edit edit =
          chosen.get(i).edit().apply(commentFor(side.missing().kind(), partner)).orElseThrow();
      List<Edit> inFile =
          edits.computeIfAbsent(side.missing().barrier().file(), unused -> new ArrayList<>());
      if (inFile.stream().anyMatch(edit::overlaps)) {
        return Optional.empty();
      }
      inFile.add(edit);
    }
    Map<String, byte[]> files = new TreeMap<>();
    edits.forEach((file, all) -> files.put(file, source.apply(file).with(all)));
    return Optional.of(new Proposal(barriers.stream().distinct().toList(), files));
  }

  private static String commentFor(ReorderKind kind, String partner) {
    String orders =
        switch (kind) {
          case STORE_STORE -> "Publish the stores above.";
          case LOAD_LOAD -> "Order the loads that follow.";
          case STORE_LOAD -> "Order the earlier store before the later load.";
          case LOAD_STORE -> "Finish the loads above first.";
        };
    return "%s Pairs with %s.".formatted(orders, partner);
  }

  /** What orders the other thread already: the nearest fitting primitive of its function. */
  private static String existingPartner(Side side, Function<String, CFile> source) {
    Site.Frame link = Optional.ofNullable(side.link()).map(DiagramRow::place).orElse(null);
    ReorderKind kind = side.missing().kind();
    if (link == null) {
      return "the other users of this data";
    }
    Pattern fitting =
        kind.laterStores()
            ? AFTER_LOAD
            : kind == ReorderKind.LOAD_LOAD ? BEFORE_STORE : BETWEEN_STORE_AND_LOAD;
    CFile file = source.apply(link.file());
    Site.Frame own = side.missing().barrier();
    String statement =
        source.apply(own.file()).accessAt(own.line()).map(SourceOutline.Statement::text).orElse("");
    Set<String> fields = fieldsIn(statement);
    String what =
        file.accessAt(link.line()).stream()
            .flatMap(one -> file.functionOf(one).stream())
            .filter(
                one ->
                    kind == ReorderKind.STORE_LOAD
                        || !Collections.disjoint(fields, fieldsIn(one.text()))
                        || (kind.laterStores()
                            ? one.last() >= link.line()
                            : one.first() <= link.line()))
            .sorted(Comparator.comparingInt(one -> Math.abs(one.first() - link.line())))
            .flatMap(one -> fitting.matcher(one.text()).results())
            .map(found -> found.group(1) + "()")
            .findFirst()
            .orElse(
                kind.laterStores()
                    ? "the load"
                    : kind == ReorderKind.LOAD_LOAD ? "the store" : "the implied barrier");
    return "%s in %s()".formatted(what, link.function());
  }

  private static Pattern primitives(String names) {
    return Pattern.compile("\\b(" + names + "|" + ANY_FULL + ")\\(");
  }

  private static Set<String> fieldsIn(String code) {
    return FIELD.matcher(code).results().map(MatchResult::group).collect(Collectors.toSet());
  }
}
