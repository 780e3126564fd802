package dev.ozz.core.vm;

import java.time.Duration;

/** Told where a busy guest is, at intervals. Over many jobs, that shows where its time goes. */
public interface Sampler {
  Sampler NONE = (job, call, interval) -> {};

  /** For a job that is between calls, or closing its files. */
  int NO_CALL = -1;

  /** {@code call} is an index into the job's program. */
  void caught(Job job, int call, Duration interval);
}
