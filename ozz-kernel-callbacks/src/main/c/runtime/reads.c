// SPDX-License-Identifier: GPL-2.0
/* What a read returns, and how it orders the reads after it. */
#include <linux/limits.h>

#include "dependencies.h"
#include "emulator.h"
#include "history.h"
#include "late.h"
#include "store_buffer.h"
#include "trace.h"
#include "watch.h"

/* Reports each hidden store of the other thread that @access passes. */
static noinline void report_hidden_stores(struct ozz_thread *thread,
					  const struct ozz_access *access)
{
	struct ozz_thread *other = ozz_other(thread);
	int i;

	for (i = 0; i < other->pending_count; i++) {
		const struct ozz_store *store = &other->pending[i];
		u64 bytes = store->mask & ozz_mask(store->granule, access->address, access->size);
		u64 visible = bytes ? ozz_peek(store->granule) : 0;
		unsigned int shift;

		if (!((visible ^ store->value) & bytes))
			continue;
		shift = __ffs64(bytes);
		ozz_trace_reordering(&(struct ozz_reordering){
			.action = OZZ_ACTION_DELAY_STORE,
			.thread = other->index,
			.site = ozz_site_of(store->word),
			.occurrence = store->occurrence,
			.other_site = ozz_site_of(access->word),
			.address = store->granule + shift / 8,
			.seen = (visible & bytes) >> shift,
			.missed = (store->value & bytes) >> shift,
		});
	}
}

void ozz_notice_hidden_stores(struct ozz_thread *thread, const struct ozz_access *access)
{
	struct ozz_thread *other = ozz_other(thread);

	if (unlikely(other->late.taken))
		ozz_late_notice(other, access);
	if (other->pending_count && (!ozz_within_granule(access->address, access->size) ||
				     ozz_may_have_written(other, access->address)))
		report_hidden_stores(thread, access);
}

/*
 * An acquire orders later loads after its own read, and so after what gave it
 * its address. Through the thread's own store, any earlier load may lead to it.
 */
static u32 acquire_time(const struct ozz_thread *thread, const struct ozz_access *access, u32 time)
{
	if (!ozz_acquires(access->word) || !thread->reads_old ||
	    ozz_on_stack(thread, access->address) || ozz_may_have_written(thread, access->address))
		return thread->seen;
	if ((access->word & OZZ_SITE_LOCK) && !ozz_sabotaged(OZZ_IGNORE_UNLOCK_LOCK))
		time = max(time, thread->unlocked);
	return max3(time, ozz_address_time(thread, access), thread->unseen_heads);
}

/* Orders later loads after this one, which got a value committed at @time. */
static void order_after_read(struct ozz_thread *thread, const struct ozz_access *access, u32 time)
{
	const struct ozz_thread *other = ozz_other(thread);
	enum ozz_order order = ozz_order_of(access->word);
	/* The value may also be one that the history lacks. */
	u32 latest = ozz_on_stack(other, access->address) ? ozz_test.clock :
							    max(time, other->wrote_unseen);

	if (order == OZZ_ORDER_NO_RESULT)
		return;
	thread->seen = max(thread->seen, latest);
	/* No unseen code takes or gives up a lock. */
	thread->acquired =
		acquire_time(thread, access, access->word & OZZ_SITE_LOCK ? time : latest);
	/* A mere profile is to show the dependencies that are certain. */
	ozz_follow_value(thread, access,
			 order != OZZ_ORDER_PLAIN && thread->reads_old ? latest : time);
}

/* Puts the bytes of an old @version of @granule in their place in @bytes. */
static noinline void take_old_version(struct ozz_thread *thread, const struct ozz_access *access,
				      unsigned long granule, const struct ozz_version *version,
				      void *bytes)
{
	u64 mask = ozz_mask(granule, access->address, access->size);
	unsigned int shift = __ffs64(mask);
	unsigned long address = granule + shift / 8;
	u64 old = (version->value & mask) >> shift, newest = (ozz_peek(granule) & mask) >> shift;

	memcpy(bytes + (address - access->address), &old, hweight64(mask) / 8);
	if (old != newest)
		ozz_trace_reordering(&(struct ozz_reordering){
			.action = OZZ_ACTION_READ_OLD_VALUE,
			.thread = thread->index,
			.site = ozz_site_of(access->word),
			.occurrence = access->occurrence,
			.other_site = ozz_site_of(version->missed),
			.address = address,
			.seen = old,
			.missed = newest,
		});
}

/*
 * Returns whether any byte is old, which only @steps allows. Then @bytes holds
 * all that the access reads. Each granule of a copy is a load of its own.
 */
static __always_inline bool read_bytes(struct ozz_thread *thread, const struct ozz_access *access,
				       unsigned int steps, void *bytes)
{
	unsigned long granule;
	bool any_old = false;
	u32 time = 0;

	ozz_notice_hidden_stores(thread, access);
	if (access->size > OZZ_LONGEST_TRACKED && !steps) {
		thread->floor = ozz_test.clock;
		return false;
	}
	ozz_for_each_granule(granule, access) {
		struct ozz_version version;
		u64 mask, own;

		if (!ozz_may_have_written(ozz_other(thread), granule))
			continue;
		mask = ozz_mask(granule, access->address, access->size);
		own = ozz_buffer_bytes(thread, granule) & mask;
		version = ozz_history_read(thread, granule, mask & ~own, own ? 0 : steps,
					   steps ? ozz_address_time(thread, access) : 0);
		/* A profile shows what depends on this value, even if a fence came before it. */
		if (thread->profile && !thread->reads_old && !version.time &&
		    ozz_history_is_foreign(thread, granule, mask & ~own))
			version.time = ++ozz_test.clock;
		time = max(time, version.time);
		if (!version.missed)
			continue;
		if (!any_old)
			memcpy(bytes, (void *)access->address, access->size);
		any_old = true;
		take_old_version(thread, access, granule, &version, bytes);
	}
	order_after_read(thread, access, time);
	return any_old;
}

/* @bytes is NULL if the load cannot take an old value. */
static __always_inline bool emulate_read(struct ozz_thread *thread, const struct ozz_access *access,
					 void *bytes)
{
	const struct ozz_request *request =
		ozz_request_for(thread, access, OZZ_ACTION_READ_OLD_VALUE);
	bool repeats = ozz_late_repeats(thread, access), old;

	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
	old = read_bytes(thread, access,
			 request && !repeats && bytes ? request->steps ?: UINT_MAX : 0, bytes);
	if (access->word & OZZ_SITE_LOCK)
		ozz_raise_floor(thread, thread->seen);
	else if (ozz_acquires(access->word))
		ozz_raise_floor(thread, thread->acquired);
	if (repeats)
		ozz_late_finish(thread);
	else if (!request && ozz_late_is_wanted(thread, access))
		ozz_late_open(thread, access);
	return old;
}

/**
 * ozz_emulate_load() - Account for a load that is about to happen.
 * @thread: The running thread.
 * @access: The load.
 * @old_value: Receives the value that it must return instead of memory's.
 *
 * Return: Whether @old_value was set. This is read_old_value_at.
 */
bool ozz_emulate_load(struct ozz_thread *thread, const struct ozz_access *access, u64 *old_value)
{
	*old_value = 0;
	return emulate_read(thread, access,
			    ozz_within_granule(access->address, access->size) ? old_value : NULL);
}

/* The same for a read that the runtime does not make. Returns its old bytes, or NULL. */
const void *ozz_emulate_copy(struct ozz_thread *thread, const struct ozz_access *access)
{
	/* A fault in a copy to user memory may make other copies, before the first is done. */
	static u8 buffers[OZZ_THREADS][OZZ_OPEN_ACCESSES][OZZ_LONGEST_DELAYED];
	static unsigned int used[OZZ_THREADS];
	u8 *bytes = buffers[thread->index][used[thread->index] % OZZ_OPEN_ACCESSES];
	bool fits = access->size <= OZZ_LONGEST_DELAYED && !access->clipped;

	if (!emulate_read(thread, access, fits && (access->word & OZZ_SITE_COPY) ? bytes : NULL))
		return NULL;
	used[thread->index]++;
	return bytes;
}

/* The read of an RMW, which gets the newest value. */
void ozz_emulate_newest(struct ozz_thread *thread, const struct ozz_access *access)
{
	read_bytes(thread, access, 0, NULL);
}
