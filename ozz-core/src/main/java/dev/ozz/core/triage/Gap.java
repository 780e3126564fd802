package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;

/**
 * A place where a barrier may be missing.
 *
 * @param pivot the access that the barrier precedes; for load-load, the load that it follows
 * @param nextSite the site just before which the barrier would stand
 */
record Gap(ReorderKind kind, Event pivot, long nextSite) {}
