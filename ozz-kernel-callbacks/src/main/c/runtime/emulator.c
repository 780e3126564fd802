// SPDX-License-Identifier: GPL-2.0
/*
 * OEMU. Stores may commit late, and loads may be satisfied early, at any
 * moment since the thread's floor. docs/memory-model.md gives the rules and
 * the reasons. Where in doubt, this code orders more.
 */
#include <linux/limits.h>
#include <linux/moduleparam.h>

#include "dependencies.h"
#include "emulator.h"
#include "history.h"
#include "late.h"
#include "never_reordered.h"
#include "store_buffer.h"
#include "trace.h"
#include "watch.h"

unsigned int ozz_sabotage;
core_param(ozz_sabotage, ozz_sabotage, uint, 0);

static void raise_floor(struct ozz_thread *thread, u32 time)
{
	if (!ozz_sabotaged(OZZ_IGNORE_WINDOW))
		thread->floor = max(thread->floor, time);
}

void ozz_fence(struct ozz_thread *thread)
{
	ozz_buffer_flush(thread);
	raise_floor(thread, ozz_test.clock);
	thread->saved.size = 0;
}

/* Context: The other thread is not running. */
void ozz_fence_both(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);

	ozz_buffer_flush(thread);
	ozz_buffer_reveal(other);
	ozz_fence(other);
	ozz_fence(thread);
}

/**
 * ozz_settle() - Account for code outside the test that has run.
 * @thread: The running thread.
 *
 * An interrupt or another task only sets a flag, so that it never races with
 * the runtime. That is exact: it found the pending stores in memory, as if
 * they had committed, and here they do. What it wrote is not in the history,
 * so no load may look back past it.
 */
void ozz_settle(struct ozz_thread *thread)
{
	WRITE_ONCE(ozz_test.intruded, false);
	barrier();
	if (thread->pending_count)
		ozz_test.result->disturbed = true;
	ozz_buffer_flush(thread);
	thread->floor = ozz_other(thread)->floor = ozz_test.clock;
	thread->saved.size = 0;
}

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

static void notice_hidden_stores(struct ozz_thread *thread, const struct ozz_access *access)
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

/* Whether @access is a late read that is being made again. It moves no further. */
static bool ends_late_read(struct ozz_thread *thread, const struct ozz_access *access)
{
	return unlikely(thread->late.repeating) &&
	       ozz_site_of(access->word) == ozz_site_of(thread->late.read.word);
}

static void finish_late_read(struct ozz_thread *thread)
{
	thread->late.repeating = false;
	if (thread->late.past_rmb)
		raise_floor(thread, thread->seen);
}

/* Whether the test wants @access late, and its own order lets later writes pass it. */
static bool may_be_late(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return access->watch && !access->clipped && !(access->word & OZZ_SITE_LOCK) &&
	       ozz_find_request(thread, access, OZZ_ACTION_READ_LATE) &&
	       (!ozz_acquires(access->word) || ozz_sabotaged(OZZ_IGNORE_BARRIERS_WHEN_LATE));
}

/* Returns the last granule's version, which is old only if @steps allows. */
static __always_inline struct ozz_version
read_bytes(struct ozz_thread *thread, const struct ozz_access *access, unsigned int steps)
{
	struct ozz_version version = {};
	unsigned long granule;
	u32 time = 0;

	notice_hidden_stores(thread, access);
	if (access->size > OZZ_LONGEST_TRACKED) {
		thread->floor = ozz_test.clock;
		return version;
	}
	ozz_for_each_granule(granule, access) {
		u64 mask, own;

		version = (struct ozz_version){};
		if (!ozz_may_have_written(ozz_other(thread), granule))
			continue;
		mask = ozz_mask(granule, access->address, access->size);
		own = ozz_buffer_bytes(thread, granule) & mask;
		version = ozz_history_read(thread, granule, mask & ~own, own ? 0 : steps,
					   steps ? ozz_address_time(thread, access) : 0);
		time = max(time, version.time);
	}
	order_after_read(thread, access, time);
	return version;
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
	const struct ozz_request *request =
		ozz_request_for(thread, access, OZZ_ACTION_READ_OLD_VALUE);
	unsigned int shift = 8 * (access->address % OZZ_GRANULE);
	bool repeats = ends_late_read(thread, access);
	struct ozz_version version;
	u64 newest;

	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
	version = read_bytes(thread, access,
			     request && !repeats &&
					     ozz_within_granule(access->address, access->size) ?
				     request->steps ?: UINT_MAX :
				     0);
	if (access->word & OZZ_SITE_LOCK)
		raise_floor(thread, thread->seen);
	else if (ozz_acquires(access->word))
		raise_floor(thread, thread->acquired);
	if (repeats)
		finish_late_read(thread);
	else if (!request && may_be_late(thread, access))
		ozz_late_open(thread, access);
	if (!version.missed)
		return false;

	*old_value = version.value >> shift & ozz_mask(0, 0, access->size);
	newest = ozz_load(access->address, access->size);
	if (*old_value != newest)
		ozz_trace_reordering(&(struct ozz_reordering){
			.action = OZZ_ACTION_READ_OLD_VALUE,
			.thread = thread->index,
			.site = ozz_site_of(access->word),
			.occurrence = access->occurrence,
			.other_site = ozz_site_of(version.missed),
			.address = access->address,
			.seen = *old_value,
			.missed = newest,
		});
	return true;
}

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

static void write_unseen(struct ozz_thread *thread)
{
	thread->wrote_unseen = ++ozz_test.clock;
	thread->unseen_heads = thread->heads;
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
		write_unseen(thread);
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
	notice_hidden_stores(thread, access);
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
	read_bytes(thread, access, 0);
	ozz_prepare_write(thread, access);
}

/* One that failed was only a marked load, which ozz_prepare_rmw() has covered. */
void ozz_emulate_rmw(struct ozz_thread *thread, const struct ozz_access *access, bool succeeded)
{
	struct ozz_access made = *access;
	enum timing timing = timing_of(thread, access);

	if (!succeeded)
		made.word = ozz_reword(made.word, OZZ_KIND_LOAD, OZZ_ORDER_ONCE);
	if (ends_late_read(thread, access)) {
		finish_late_read(thread);
		timing = AT_ONCE;
	} else if (may_be_late(thread, &made) && (!succeeded || may_delay(thread, access))) {
		ozz_late_open(thread, access);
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
		raise_floor(thread, thread->acquired);
}

void ozz_emulate_barrier(struct ozz_thread *thread, u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	/* Code that is never reordered may also hide accesses, so it gets no finesse. */
	if (word & OZZ_SITE_PINNED) {
		ozz_fence(thread);
		write_unseen(thread);
		return;
	}
	if (order == OZZ_ORDER_FULL || (order == OZZ_ORDER_AFTER_ATOMIC && thread->made_rmw))
		ozz_fence(thread);
	if (order == OZZ_ORDER_BEFORE_ATOMIC)
		thread->before_atomic = true;
	if (order == OZZ_ORDER_RMB || ozz_acquires(word))
		raise_floor(thread, thread->seen);
	if ((order == OZZ_ORDER_WMB && !ozz_sabotaged(OZZ_IGNORE_WMB)) || ozz_releases(word))
		thread->line++;
	if (order == OZZ_ORDER_RMB && ozz_order_of(thread->late.read.word) != OZZ_ORDER_NO_RESULT)
		thread->late.past_rmb = true;
	if (ozz_acquires(word) || ozz_releases(word))
		ozz_order_late_read(thread);
}

static void pass_lines(struct ozz_thread *thread)
{
	ozz_buffer_commit(thread, 0, 0, thread->line);
}

/* Code that may read and write anything, without barriers of its own. */
void ozz_emulate_opaque(struct ozz_thread *thread, u64 word)
{
	pass_lines(thread);
	write_unseen(thread);
	thread->seen = ozz_test.clock;
	/* As when get_user() fetches an index. */
	if ((word & OZZ_SITE_HEAD) && thread->reads_old)
		thread->heads = max(thread->heads, ozz_other(thread)->wrote_unseen);
}

/* Plain accesses to one's own stack are too many to log, and seldom shared. */
void ozz_emulate_own_stack(struct ozz_thread *thread, const struct ozz_access *access)
{
	if (ozz_kind_of(access->word) != OZZ_KIND_LOAD)
		pass_lines(thread);
	else
		ozz_follow_value(thread, access, 0);
	thread->floor = max(thread->floor, thread->stack_written);
}

void ozz_emulate_free(struct ozz_thread *thread, unsigned long address, unsigned long size)
{
	thread->late.open = false;
	ozz_buffer_commit(thread, address, size, 0);
	ozz_history_purge(address, size);
}
