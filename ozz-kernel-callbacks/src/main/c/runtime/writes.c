// SPDX-License-Identifier: GPL-2.0
/* When a store or an RMW commits. */
#include "emulator.h"
#include "history.h"
#include "late.h"
#include "never_reordered.h"
#include "store_buffer.h"
#include "watch.h"

/* Saves the bytes that a store or RMW is about to replace. */
void ozz_prepare_write(struct ozz_thread *thread, const struct ozz_access *access)
{
	const struct ozz_request *request = ozz_request_for(thread, access, OZZ_ACTION_DELAY_STORE);
	struct ozz_access *saved = &thread->saved;
	u64 *replaced = thread->replaced;
	unsigned long granule;

	*saved = *access;
	if (access->size > OZZ_LONGEST_TRACKED) {
		unsigned long skipped =
			request && request->steps < access->size ? request->steps : 0;

		saved->address += skipped;
		saved->size = request ? min(access->size - skipped, OZZ_LONGEST_DELAYED) : 0;
	}
	if (((access->word & OZZ_SITE_PINNED) && !request) ||
	    !ozz_is_ordinary_memory(access->address))
		saved->size = 0;
	if (!saved->size)
		return;
	ozz_for_each_granule(granule, saved)
		*replaced++ = ozz_peek(granule);
}

/* Whether the bytes that @access replaced are known. Of a long copy, only some are. */
bool ozz_is_saved(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return thread->saved.size && thread->saved.word == access->word;
}

enum timing {
	AT_ONCE,
	DELAYED,
	/* Delayed, and withdrawn if its read is taken back. */
	WITH_LATE_READ
};

static void write_bytes(struct ozz_thread *thread, const struct ozz_access *access,
			enum timing timing)
{
	struct ozz_store store = {
		.word = access->word,
		.occurrence = access->occurrence,
		.line = thread->line,
		.late_read = timing == WITH_LATE_READ ? thread->late.number : 0,
	};
	bool is_long = access->size > OZZ_LONGEST_TRACKED, saved = ozz_is_saved(thread, access);
	const u64 *replaced = thread->replaced;

	if ((access->word & OZZ_SITE_LOCK) && ozz_releases(access->word))
		thread->unlocked = thread->seen;
	if (timing == AT_ONCE && ozz_releases(access->word))
		ozz_buffer_flush(thread);
	else if (timing == AT_ONCE || is_long)
		ozz_buffer_commit(thread, access->address, access->size, thread->line);

	if (is_long) {
		ozz_history_purge(access->address, access->size);
		ozz_write_unseen(thread);
		if (timing == AT_ONCE)
			return;
		access = &thread->saved;
	}
	ozz_for_each_granule(store.granule, access) {
		store.mask = ozz_mask(store.granule, access->address, access->size);
		if (saved) {
			store.replaced = *replaced++;
			store.value = ozz_peek(store.granule);
		}
		if (timing == AT_ONCE)
			ozz_history_record(thread, &store,
					   saved && !(store.word & OZZ_SITE_PINNED));
		else
			ozz_buffer_delay(thread, &store);
	}
	if (ozz_on_stack(ozz_other(thread), access->address))
		ozz_other(thread)->stack_written = ozz_test.clock;
}

static bool may_delay(const struct ozz_thread *thread, const struct ozz_access *access)
{
	const struct ozz_thread *other = ozz_other(thread);
	bool whole = ozz_within_granule(access->address, access->size);

	if (!ozz_is_saved(thread, access) || ozz_order_of(access->word) == OZZ_ORDER_FULL)
		return false;
	/* A copy has no atomicity to keep, but a scalar must not be torn. */
	if (ozz_kind_of(access->word) != OZZ_KIND_RMW)
		return whole || access->size > OZZ_GRANULE;
	/* A pending store of the other thread could commit between its halves. */
	return whole &&
	       !(ozz_buffer_bytes(other, round_down(access->address, OZZ_GRANULE)) &
		 ozz_mask(round_down(access->address, OZZ_GRANULE), access->address, access->size));
}

static enum timing timing_of(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return ozz_request_for(thread, access, OZZ_ACTION_DELAY_STORE) &&
			       may_delay(thread, access) ?
		       DELAYED :
		       AT_ONCE;
}

/* Accounts for a store that has just happened. This is delay_store_at. */
void ozz_emulate_store(struct ozz_thread *thread, const struct ozz_access *access)
{
	enum timing timing = timing_of(thread, access);

	/* Nobody may see what a late copy wrote the first time. */
	if (unlikely(ozz_is_late_copy(thread, access))) {
		if (access->size <= OZZ_LONGEST_TRACKED && may_delay(thread, access) &&
		    !ozz_never_reordered(access->address))
			timing = WITH_LATE_READ;
		else
			thread->late.open = false;
	}
	ozz_notice_hidden_stores(thread, access);
	write_bytes(thread, access, timing);
	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
}

/* An RMW reads the newest value, which may be a pending one of its own thread. */
void ozz_prepare_rmw(struct ozz_thread *thread, const struct ozz_access *access)
{
	if (ozz_order_of(access->word) != OZZ_ORDER_PLAIN) {
		if (thread->before_atomic)
			ozz_fence(thread);
		thread->before_atomic = false;
		thread->made_rmw = true;
	}
	ozz_emulate_newest(thread, access);
	ozz_prepare_write(thread, access);
}

/*
 * One that failed was only a marked load, which ozz_prepare_rmw() has covered.
 * If it is late it may yet succeed, so it passes only what it could pass then.
 */
void ozz_emulate_rmw(struct ozz_thread *thread, const struct ozz_access *access, bool succeeded)
{
	enum timing timing = timing_of(thread, access);

	if (ozz_late_repeats(thread, access)) {
		ozz_late_finish(thread);
		timing = AT_ONCE;
	} else if (ozz_late_is_wanted(thread, access) &&
		   (!succeeded || may_delay(thread, access))) {
		ozz_late_open(thread, access);
		thread->late.failed = !succeeded;
		timing = WITH_LATE_READ;
	}
	if (!succeeded)
		return;
	if ((access->word & OZZ_SITE_LOCK) && ozz_acquires(access->word))
		ozz_buffer_commit_unlocks(thread);
	write_bytes(thread, access, timing);
	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
	else if (ozz_acquires(access->word))
		ozz_raise_floor(thread, thread->acquired);
}
