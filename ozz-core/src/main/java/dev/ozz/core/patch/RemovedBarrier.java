package dev.ozz.core.patch;

import dev.ozz.core.hint.BarrierPosition;

/**
 * A barrier that a patch takes out or weakens.
 *
 * @param name such as {@code smp_wmb}
 * @param where the line at which it stood, in the patched source
 */
public record RemovedBarrier(String name, ChangedLine where, BarrierPosition position) {}
