package dev.ozz.core.fix;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.site.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's missing barrier, with what the finding's diagram says of its surroundings.
 *
 * @param later the access that the barrier must precede, if that is in the same function
 * @param link the other thread's access to what this one publishes or checks
 * @param paired whether the other thread gets a barrier too
 */
record Side(
    MissingBarrier missing, Site.@Nullable Frame later, @Nullable DiagramRow link, boolean paired) {
  /** The side of the finding's barrier, and then that of its partner. */
  static List<Side> of(Finding finding, MissingBarrier missing) {
    List<DiagramRow> rows = finding.diagram();
    int gap =
        IntStream.range(0, rows.size()).filter(i -> rows.get(i).marksGap()).findFirst().orElse(0);
    int thread = rows.isEmpty() ? 0 : rows.get(gap).thread();
    MissingBarrier partner = missing.partner();
    // Two barriers of one kind do not pair with each other, unless both are full.
    boolean paired =
        partner != null
            && (partner.kind() != missing.kind() || missing.kind() == ReorderKind.STORE_LOAD);
    List<Side> sides = new ArrayList<>();
    sides.add(of(missing, thread, rows.subList(gap, rows.size()), rows, paired));
    if (partner != null) {
      sides.add(of(partner, paired ? 1 - thread : thread, rows, rows, paired));
    }
    return sides;
  }

  /** Of two barriers in one function, that which may make the other needless. */
  static Optional<Side> outermost(List<Side> sides) {
    Comparator<Side> byLine = Comparator.comparingInt(side -> side.missing().barrier().line());
    Side first = sides.get(0);
    boolean together =
        sides.size() > 1
            && !first.paired()
            && first
                .missing()
                .barrier()
                .function()
                .equals(sides.get(1).missing().barrier().function());
    return together
        ? sides.stream().max(first.missing().kind().laterStores() ? byLine : byLine.reversed())
        : Optional.empty();
  }

  private static Side of(
      MissingBarrier missing,
      int thread,
      List<DiagramRow> later,
      List<DiagramRow> all,
      boolean paired) {
    Site.Frame place = missing.barrier();
    return new Side(
        missing,
        later.stream()
            .filter(row -> row.thread() == thread)
            .flatMap(row -> Stream.ofNullable(row.place()))
            .filter(
                one ->
                    one.file().equals(place.file())
                        && one.function().equals(place.function())
                        && one.line() > place.line())
            .findFirst()
            .orElse(null),
        all.stream()
            .filter(
                row ->
                    row.thread() != thread
                        && row.place() != null
                        && !row.what().startsWith("stops"))
            .min(Comparator.comparingInt(row -> remoteness(row, missing)))
            .orElse(null),
        paired);
  }

  /** The diagram gives values for the accesses that were missed, and none for the link. */
  private static int remoteness(DiagramRow row, MissingBarrier missing) {
    boolean missed = row.what().contains("0x") || row.what().contains("late");
    boolean elsewhere =
        !Objects.requireNonNull(row.place()).file().equals(missing.barrier().file());
    return missing.kind() == ReorderKind.STORE_LOAD ? (elsewhere ? 1 : 0) : (missed ? 1 : 0);
  }
}
