package dev.ozz.core.vm;

import java.util.List;

/**
 * What a job ran besides its program's own calls.
 *
 * @param teardown the call that closes the program's files, once the others' results are final
 * @param pieces in the order in which they began, up to 64
 * @param missedTimer whether a timer was cancelled, or too far off, that {@link
 *     Job.Option#PROMPT_TIMERS} would fire
 */
public record DeferredWork(CallResult teardown, List<PieceResult> pieces, boolean missedTimer) {
  public static final DeferredWork NONE = new DeferredWork(CallResult.NOT_RUN, List.of(), false);
}
