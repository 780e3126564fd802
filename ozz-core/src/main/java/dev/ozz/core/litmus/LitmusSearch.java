package dev.ozz.core.litmus;

/** How the plans of a litmus test are chosen. */
public enum LitmusSearch {
  /** Every plan that could matter. It shows what the emulator can do, and that it is sound. */
  EXHAUSTIVE,
  /** Only the hints that a campaign would run. It shows what a campaign can find. */
  HINTS
}
