package dev.ozz.core.probe;

import java.util.List;
import java.util.Set;

/**
 * Something that a call cannot work without.
 *
 * @param absence why the call is off if the kernel lacks it
 * @param attempts the kernel lacks it only if each of these fails with one of {@code errnos}
 */
record Need(String absence, List<Attempt> attempts, Set<Integer> errnos) {}
