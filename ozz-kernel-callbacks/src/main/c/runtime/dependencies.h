/* SPDX-License-Identifier: GPL-2.0 */
/* Address dependencies: a load is never older than the values that gave it its address. */
#ifndef OZZ_RUNTIME_DEPENDENCIES_H
#define OZZ_RUNTIME_DEPENDENCIES_H

#include "test.h"

/* The origins of an access of which the pass says nothing. */
#define OZZ_ANY_ORIGIN (1ULL << OZZ_ORIGIN_ANY_SHIFT)
#define OZZ_RETURNED (1ULL << OZZ_ORIGIN_RETURNED_SHIFT)
#define OZZ_FILLED_SLOTS ((1ULL << OZZ_ORIGIN_SOURCES_SHIFT) - 1)

u32 ozz_address_time(const struct ozz_thread *thread, const struct ozz_access *access);
void ozz_follow_value(struct ozz_thread *thread, const struct ozz_access *access, u32 time);
void ozz_follow_result(struct ozz_thread *thread);

/* Whether a load that reads nothing of the other thread's must still pass on a dependency. */
static inline bool ozz_passes_dependency(const struct ozz_thread *thread, u64 origins)
{
	return (thread->heads > thread->floor) & !!(origins & OZZ_FILLED_SLOTS);
}

#endif
