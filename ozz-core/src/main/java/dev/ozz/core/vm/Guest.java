package dev.ozz.core.vm;

import java.util.List;

/** A booted kernel that runs jobs. One thread uses it at a time. */
public interface Guest extends AutoCloseable {
  /**
   * Runs the jobs in order, without a round trip to the host for each. Tests of one pair of one
   * program are fastest side by side.
   *
   * @return a result for each job, up to and including the first that the guest did not survive;
   *     the guest is clean again for the next batch
   */
  List<JobResult> run(List<Job> jobs);

  default JobResult run(Job job) {
    return run(List.of(job)).get(0);
  }

  /** Forgets all that earlier jobs did to the kernel. Costs a boot where there is no snapshot. */
  void reset();

  @Override
  void close();

  /** Runs the jobs as {@link #run(List)} does. A guest that cannot be watched takes no samples. */
  default List<JobResult> run(List<Job> jobs, Sampler sampler) {
    return run(jobs);
  }
}
