package dev.ozz.core.cases;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.report.MissingBarrier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A known bug: a program, how to bring the bug back, and what should then be found. Paths are
 * relative to the folder that holds the list.
 *
 * @param bug what makes the kernel have the bug; null if it has it anyway
 * @param fix what makes the kernel lack it; null if the plain kernel does
 * @param silentBugs false if only a crash counts
 * @param expect null if no missing barrier should be found, and {@code note} says why
 */
public record BugCase(
    String name,
    String program,
    @Nullable String preset,
    @Nullable Changes bug,
    @Nullable Changes fix,
    @Nullable Boolean silentBugs,
    @Nullable Expected expect,
    @Nullable String note) {
  /** Refuses what a list may have left out. */
  public BugCase {
    requireNonNull(name, "a case needs a name");
    requireNonNull(program, "a case needs a program");
  }

  /** As the flags of the same names. */
  public record Changes(
      @JsonSetter(nulls = Nulls.AS_EMPTY, contentNulls = Nulls.FAIL) List<String> dropBarrier,
      @JsonSetter(nulls = Nulls.AS_EMPTY, contentNulls = Nulls.FAIL) List<String> revert,
      @JsonSetter(nulls = Nulls.AS_EMPTY, contentNulls = Nulls.FAIL) List<String> apply) {
    public static final Changes NONE = new Changes(List.of(), List.of(), List.of());
  }

  /**
   * A {@code reordering} finding.
   *
   * @param functions those in which the barrier may be named
   */
  public record Expected(ReorderKind kind, List<String> functions) {
    /** Refuses what a list may have left out. */
    public Expected {
      requireNonNull(kind, "an expected finding needs a kind");
      requireNonNull(functions, "an expected finding needs functions");
    }
  }

  /**
   * Whether either barrier of {@code found} is this case's. With other bugs in, its kind may
   * differ.
   */
  public boolean isNamedBy(MissingBarrier found) {
    List<String> functions = expect == null ? List.of() : expect.functions();
    return Stream.concat(Stream.of(found), Stream.ofNullable(found.partner()))
        .anyMatch(one -> functions.contains(one.barrier().function()));
  }

  /** Whether {@code found} is this case's bug, or else nothing where nothing is expected. */
  public boolean agreesWith(@Nullable MissingBarrier found) {
    if (expect == null || found == null) {
      return expect == null && found == null;
    }
    return expect.kind() == found.kind() && expect.functions().contains(found.barrier().function());
  }
}
