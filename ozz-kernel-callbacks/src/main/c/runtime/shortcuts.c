// SPDX-License-Identifier: GPL-2.0
/*
 * The callbacks for scalars, which are nearly all that the pass calls.
 *
 * Most accesses are routine: the test does not name them, they order nothing,
 * and the other thread has not written there. Those are served here without a
 * call, since under TCG a call and its spills cost more than the work. All
 * others go to callbacks.c before anything has been changed.
 */
#include <linux/export.h>

#include "callbacks.h"
#include "dependencies.h"
#include "history.h"
#include "jobs.h"
#include "never_reordered.h"
#include "trace.h"
#include "watch.h"

/* No frame is left behind, so that KASAN's report names the code that called. */
#define tail_call __attribute__((musttail))

static __always_inline bool is_simple(unsigned long address, unsigned long size, u64 word)
{
	return ozz_test.budget > 1 && ozz_within_granule(address, size) &&
	       (!(word & OZZ_SITE_CHECKED) || ozz_is_plainly_valid(address, size));
}

static __always_inline bool admit_outsider(void)
{
	if (unlikely(ozz_test.outside_interest))
		return false;
	ozz_test.budget--;
	WRITE_ONCE(ozz_test.intruded, true);
	return true;
}

/* One branch for all the conditions, as each ends a block of translated code. */
static __always_inline bool is_routine(const struct ozz_thread *thread, u64 word)
{
	return !(ozz_watches[ozz_site_of(word) & ozz_watch_mask].site | thread->inside |
		 thread->late.open | READ_ONCE(ozz_test.intruded) |
		 (ozz_order_of(word) == OZZ_ORDER_FULL));
}

static __always_inline bool is_own_stack(const struct ozz_thread *thread, unsigned long address,
					 u64 word)
{
	return ozz_order_of(word) == OZZ_ORDER_PLAIN && ozz_on_stack(thread, address);
}

/* Whether the other thread has no part in what this granule holds. */
static __always_inline bool is_unshared(const struct ozz_thread *thread, unsigned long address)
{
	const struct ozz_thread *other = ozz_other(thread);

	return !ozz_may_have_written(other, address) && !ozz_on_stack(other, address);
}

static __always_inline void log_lone_access(struct ozz_thread *thread, unsigned long address,
					    unsigned long size, u64 word)
{
	ozz_go_inside(thread);
	ozz_trace_lone_access(thread, word, address, size);
	ozz_leave(thread);
}

/* Whether the emulator would make nothing of this load. */
static __always_inline bool orders_nothing(const struct ozz_thread *thread, unsigned long address,
					   u64 word, u64 origins)
{
	u32 unseen = ozz_other(thread)->wrote_unseen;

	if (!is_unshared(thread, address) || unseen > thread->seen)
		return false;
	if (ozz_order_of(word) > OZZ_ORDER_ONCE || (word & OZZ_SITE_LOCK))
		return thread->seen <= thread->floor;
	return !thread->reads_old || unseen <= thread->floor ||
	       ozz_order_of(word) == OZZ_ORDER_PLAIN ||
	       !((word & OZZ_SITE_HEAD) | (origins & OZZ_RETURNED));
}

static __always_inline bool admit_load(struct ozz_thread *thread, unsigned long address,
				       unsigned long size, u64 word, u64 origins)
{
	bool marked = ozz_order_of(word) != OZZ_ORDER_PLAIN;

	if (!is_routine(thread, word) || ozz_passes_dependency(thread, origins))
		return false;
	if (is_own_stack(thread, address, word)) {
		if ((thread->stack_written > thread->floor) | ozz_logs_own_stack)
			return false;
	} else if (ozz_in_vmalloc_area(address) ||
		   (marked && (thread->idle_loads + 1) % OZZ_SPINNING_LOADS == 0)) {
		return false;
	} else if (!ozz_test.paired) {
		log_lone_access(thread, address, size, word);
	} else if (thread->profile || !orders_nothing(thread, address, word, origins)) {
		return false;
	}
	if (marked)
		thread->idle_loads++;
	ozz_test.budget--;
	return true;
}

u64 ozz_load_value(unsigned long address, unsigned long size, u64 word, u64 origins)
{
	struct ozz_thread *thread = READ_ONCE(ozz_test.running);

	if (likely(is_simple(address, size, word) &&
		   (ozz_is_caller(thread) ? admit_load(thread, address, size, word, origins) :
					    admit_outsider())))
		return ozz_load(address, size);
	tail_call return ozz_load_in_full(address, size, word, origins);
}
EXPORT_SYMBOL(ozz_load_value);

static __always_inline bool only_enters_history(const struct ozz_thread *thread,
						unsigned long address, u64 word)
{
	return !thread->profile && is_unshared(thread, address) && ozz_history_has_room() &&
	       ((word & OZZ_SITE_PINNED) || ozz_is_plain_ram(address));
}

static __always_inline void store_and_record(struct ozz_thread *thread, unsigned long address,
					     unsigned long size, u64 word, u64 value)
{
	struct ozz_store store = {
		.granule = round_down(address, OZZ_GRANULE),
		.mask = ~0ULL >> 8 * (OZZ_GRANULE - size) << 8 * (address % OZZ_GRANULE),
		.word = word,
	};

	ozz_go_inside(thread);
	if (word & OZZ_SITE_PINNED) {
		ozz_store(address, size, value);
	} else {
		store.replaced = ozz_peek(store.granule);
		ozz_store(address, size, value);
		store.value = ozz_peek(store.granule);
	}
	ozz_history_append(thread, &store, !(word & OZZ_SITE_PINNED));
	ozz_leave(thread);
}

static __always_inline void store_and_log(struct ozz_thread *thread, unsigned long address,
					  unsigned long size, u64 word, u64 value)
{
	u64 bytes = ~0ULL >> 8 * (OZZ_GRANULE - size);

	if (!(word & OZZ_SITE_PINNED) && ozz_load(address, size) == (value & bytes))
		word |= OZZ_SITE_UNCHANGED;
	ozz_store(address, size, value);
	log_lone_access(thread, address, size, word);
}

/* Returns whether it has made the store. */
static __always_inline bool try_store(struct ozz_thread *thread, unsigned long address,
				      unsigned long size, u64 word, u64 value)
{
	if (!is_routine(thread, word) || thread->pending_count)
		return false;
	if ((word & OZZ_SITE_LOCK) && ozz_releases(word))
		thread->unlocked = thread->seen;
	if (is_own_stack(thread, address, word)) {
		if ((thread->stack_written > thread->floor) | ozz_logs_own_stack)
			return false;
		ozz_store(address, size, value);
	} else if (ozz_in_vmalloc_area(address)) {
		return false;
	} else if (!ozz_test.paired) {
		if (!(word & OZZ_SITE_PINNED) && !ozz_is_plain_ram(address))
			return false;
		store_and_log(thread, address, size, word, value);
		thread->idle_loads = 0;
	} else if (only_enters_history(thread, address, word)) {
		store_and_record(thread, address, size, word, value);
		thread->idle_loads = 0;
	} else {
		return false;
	}
	ozz_test.budget--;
	return true;
}

void ozz_store_value(unsigned long address, unsigned long size, u64 word, u64 value)
{
	struct ozz_thread *thread = READ_ONCE(ozz_test.running);

	if (likely(is_simple(address, size, word))) {
		if (ozz_is_caller(thread)) {
			if (likely(try_store(thread, address, size, word, value)))
				return;
		} else if (admit_outsider()) {
			ozz_store(address, size, value);
			return;
		}
	}
	tail_call return ozz_store_in_full(address, size, word, value);
}
EXPORT_SYMBOL(ozz_store_value);
