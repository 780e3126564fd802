package dev.ozz.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ozz.core.model.Piece;
import dev.ozz.core.model.ThreadKind;
import org.jspecify.annotations.Nullable;

/**
 * A thread of a finding, as a reader would name it.
 *
 * @param name of the call, or of the function that does the deferred work
 * @param causedBy the call that deferred the work; null for a call
 */
public record ThreadName(
    ThreadKind kind,
    String name,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String causedBy) {
  /** The call, or its {@code piece} if there is one. */
  public static ThreadName of(String call, @Nullable Piece piece) {
    return piece == null
        ? new ThreadName(ThreadKind.CALL, call, null)
        : new ThreadName(piece.kind(), piece.name(), call);
  }

  public boolean deferred() {
    return kind != ThreadKind.CALL;
  }

  /** Short enough for the head of a column. */
  public String heading() {
    return deferred() ? kind.noun() + " " + name : name;
  }

  public String describe() {
    String what = "%s `%s`".formatted(kind.noun(), name);
    return causedBy == null ? what : "%s, %s by `%s`".formatted(what, kind.caused(), causedBy);
  }
}
