package dev.ozz.core.report;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the same search showed on the kernel without its changes.
 *
 * @param changes those that are to blame; if none is, all that were taken out
 * @param tests how many reorder tests ran without them
 * @param detail the failure that was there before, or why nothing is known
 */
public record Blame(
    Status status, List<KernelChange> changes, long tests, @Nullable String detail) {
  /** Whose fault a finding is. */
  public enum Status {
    /** Without the changes, the search is quiet. */
    INTRODUCED,
    /** Without any change, it fails in the same way. */
    PRE_EXISTING,
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public static Blame unknown(String why) {
    return new Blame(Status.UNKNOWN, List.of(), 0, why);
  }

  public boolean fallsOn(KernelChange change) {
    return status == Status.INTRODUCED && changes.contains(change);
  }

  /** Whether the finding needs something that was taken out of the kernel on purpose. */
  public boolean weakened() {
    return status == Status.INTRODUCED && changes.stream().anyMatch(KernelChange::weakens);
  }

  public Blame withPatches(UnaryOperator<String> rename) {
    return new Blame(
        status, changes.stream().map(change -> change.withPatch(rename)).toList(), tests, detail);
  }

  /** One sentence. */
  public String describe() {
    String without = changes.stream().map(KernelChange::toString).collect(Collectors.joining(" "));
    return switch (status) {
      case INTRODUCED ->
          "It is the fault of %s: without that, the same search is quiet (%d reorder tests)."
              .formatted(without, tests);
      case PRE_EXISTING ->
          "It was there before: without %s, the same calls give %s.".formatted(without, detail);
      case UNKNOWN -> "Whether it was there before is not known: %s.".formatted(detail);
    };
  }
}
