package dev.ozz.core.patch;

import it.unimi.dsi.fastutil.longs.LongSet;

/**
 * A statement that a patch adds, changes or removes, and that must run before the patch may pass.
 *
 * @param function empty if this kernel has no site in it
 * @param accessesMemory if not, it is enough that its function runs
 * @param witnesses the sites of which any shows that it ran; none if nothing can show that
 * @param functionSites all the sites of its function
 */
public record ChangedLine(
    String file,
    int line,
    String function,
    boolean accessesMemory,
    LongSet witnesses,
    LongSet functionSites) {
  public String place() {
    return file + ":" + line + (function.isEmpty() ? "" : ", in " + function + "()");
  }
}
