package dev.ozz.core.kernel;

import java.util.List;

/** A kernel whose inputs have been checked, and which may not be built yet. */
public interface KernelPlan {
  SourceFiles source();

  /**
   * This plan, once it is known to compile each of {@code paths}, which are files or folders. What
   * they need and a whole config has as modules is built in.
   */
  KernelPlan focusOn(List<String> paths);

  /** What {@code patch} changed. The source must already hold it. */
  List<ChangedLines> changesOf(String patch);

  /** Builds whatever the cache lacks. */
  Kernel build();
}
