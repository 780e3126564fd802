package dev.ozz.core.model;

/** Changes the kernel's barriers at run time, at every execution of one site. */
public record BarrierOverride(long site, Change change) {
  /**
   * Drop the site's own ordering, act as if a barrier stood just before it, make it a release or an
   * acquire, or act as if {@code smp_mb()} followed it.
   */
  public enum Change {
    DROP,
    INSERT_WMB,
    INSERT_RMB,
    INSERT_MB,
    STRENGTHEN,
    APPEND_MB
  }
}
