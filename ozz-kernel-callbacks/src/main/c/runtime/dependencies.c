// SPDX-License-Identifier: GPL-2.0
/*
 * A value carries the commit time of the newest store that it was computed
 * from. Inside a function the pass names a slot for each value that leads to an
 * address. A value from anywhere else carries the time of the newest head.
 */
#include "dependencies.h"
#include "history.h"
#include "sabotage.h"
#include "store_buffer.h"

#define SLOTS (1 << OZZ_ORIGIN_SLOT_BITS)

/* Times only grow, so what earlier tests left here lies below every floor. */
static u32 slots[OZZ_THREADS][SLOTS];

static u32 *slot_at(const struct ozz_thread *thread, u64 origins, unsigned int shift)
{
	return &slots[thread->index][origins >> shift & (SLOTS - 1)];
}

static void fill(const struct ozz_thread *thread, u64 origins, unsigned int shift, u32 time)
{
	u32 *slot = slot_at(thread, origins, shift);

	if (slot != slots[thread->index] && time > *slot)
		*slot = time;
}

/* The time before which @access cannot have had its address. */
u32 ozz_address_time(const struct ozz_thread *thread, const struct ozz_access *access)
{
	unsigned int shift = OZZ_ORIGIN_SOURCES_SHIFT, i;
	u32 time = 0;

	if (ozz_sabotaged(OZZ_IGNORE_DEPENDENCY))
		return 0;
	if (access->origins & OZZ_ANY_ORIGIN)
		return thread->heads;
	for (i = 0; i < OZZ_ORIGIN_SOURCES; i++, shift += OZZ_ORIGIN_SLOT_BITS)
		time = max(time, *slot_at(thread, access->origins, shift));
	return time;
}

/* What the thread has stored itself may have been computed from any head before that store. */
static u32 stored_time(const struct ozz_thread *thread, const struct ozz_access *access)
{
	unsigned long granule = round_down(access->address, OZZ_GRANULE);

	if (ozz_sabotaged(OZZ_IGNORE_STORED_DEPENDENCY))
		return 0;
	if (ozz_on_stack(thread, access->address) ||
	    !ozz_within_granule(access->address, access->size))
		return thread->heads;
	if (!ozz_may_have_written(thread, granule))
		return thread->unseen_heads;
	if (ozz_buffer_bytes(thread, granule))
		return thread->heads;
	return max(thread->unseen_heads,
		   min(thread->heads, ozz_history_last_store(thread, granule)));
}

/* Accounts for a read whose value the other thread committed at @time, if at all. */
void ozz_follow_value(struct ozz_thread *thread, const struct ozz_access *access, u32 time)
{
	if (!ozz_follows_values)
		return;
	if (access->origins & OZZ_FILLED_SLOTS) {
		fill(thread, access->origins, OZZ_ORIGIN_VALUE_SHIFT,
		     max3(time, ozz_address_time(thread, access), stored_time(thread, access)));
		fill(thread, access->origins, OZZ_ORIGIN_ENTRY_SHIFT, thread->heads);
	}
	if (access->word & OZZ_SITE_HEAD)
		thread->heads = max(thread->heads, time);
	if (access->origins & OZZ_RETURNED)
		thread->returned = max(thread->returned, time);
}

/* The caller of a function may make an address of its result. */
void ozz_follow_result(struct ozz_thread *thread)
{
	if (!ozz_sabotaged(OZZ_IGNORE_RETURNED_DEPENDENCY))
		thread->heads = max(thread->heads, thread->returned);
}
