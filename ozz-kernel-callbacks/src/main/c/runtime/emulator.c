// SPDX-License-Identifier: GPL-2.0
/*
 * OEMU. Stores may commit late, and loads may be satisfied early, at any
 * moment since the thread's floor. docs/memory-model.md gives the rules and
 * the reasons. Where in doubt, this code orders more.
 */
#include <linux/limits.h>
#include <linux/moduleparam.h>

#include "emulator.h"
#include "history.h"
#include "never_reordered.h"
#include "store_buffer.h"
#include "trace.h"
#include "watch.h"

unsigned int ozz_sabotage;
core_param(ozz_sabotage, ozz_sabotage, uint, 0);

static void raise_floor(struct ozz_thread *thread, u32 time)
{
	if (!(ozz_sabotage & OZZ_IGNORE_WINDOW))
		thread->floor = max(thread->floor, time);
}

static void follow_dependency(struct ozz_thread *thread, u32 time)
{
	if (!(ozz_sabotage & OZZ_IGNORE_DEPENDENCY))
		raise_floor(thread, time);
}

void ozz_fence(struct ozz_thread *thread)
{
	ozz_buffer_flush(thread);
	raise_floor(thread, ozz_test.clock);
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
	thread->saved = false;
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
	if (ozz_other(thread)->pending_count)
		report_hidden_stores(thread, access);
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
	if (access->word & OZZ_SITE_HEAD)
		follow_dependency(thread, order == OZZ_ORDER_PLAIN ? time : latest);
}

static bool acquires(u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	return order == OZZ_ORDER_ACQUIRE || order == OZZ_ORDER_ACQUIRE_RELEASE ||
	       order == OZZ_ORDER_FULL;
}

static bool releases(u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	return order == OZZ_ORDER_RELEASE || order == OZZ_ORDER_ACQUIRE_RELEASE ||
	       order == OZZ_ORDER_FULL;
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
		version = ozz_history_read(thread, granule, mask & ~own, own ? 0 : steps);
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
	struct ozz_version version;
	u64 newest;

	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
	version = read_bytes(thread, access,
			     request && ozz_within_granule(access->address, access->size) ?
				     request->steps ?: UINT_MAX :
				     0);
	if (acquires(access->word) || (access->word & OZZ_SITE_LOCK))
		raise_floor(thread, thread->seen);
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
	u64 *replaced = thread->replaced;
	unsigned long granule;

	thread->saved = !(access->word & OZZ_SITE_PINNED) && access->size <= OZZ_LONGEST_TRACKED &&
			ozz_is_ordinary_memory(access->address);
	if (!thread->saved)
		return;
	ozz_for_each_granule(granule, access)
		*replaced++ = ozz_peek(granule);
}

static void write_unseen(struct ozz_thread *thread)
{
	thread->wrote_unseen = ++ozz_test.clock;
}

static void write_bytes(struct ozz_thread *thread, const struct ozz_access *access, bool delayed)
{
	struct ozz_store store = {
		.word = access->word,
		.occurrence = access->occurrence,
		.line = thread->line,
	};
	const u64 *replaced = thread->replaced;

	if (!delayed && releases(access->word))
		ozz_buffer_flush(thread);
	else if (!delayed && thread->pending_count)
		ozz_buffer_commit(thread, access->address, access->size, thread->line);

	if (access->size > OZZ_LONGEST_TRACKED) {
		ozz_history_purge(access->address, access->size);
		write_unseen(thread);
		return;
	}
	ozz_for_each_granule(store.granule, access) {
		store.mask = ozz_mask(store.granule, access->address, access->size);
		if (thread->saved) {
			store.replaced = *replaced++;
			store.value = ozz_peek(store.granule);
		}
		if (delayed)
			ozz_buffer_delay(thread, &store);
		else
			ozz_history_record(thread, &store, thread->saved);
	}
	if (ozz_on_stack(ozz_other(thread), access->address))
		ozz_other(thread)->stack_written = ozz_test.clock;
}

/* Accounts for a store that has just happened. This is delay_store_at. */
void ozz_emulate_store(struct ozz_thread *thread, const struct ozz_access *access)
{
	enum ozz_order order = ozz_order_of(access->word);
	/* A copy has no atomicity to keep, but a scalar must not be torn. */
	bool divisible =
		ozz_within_granule(access->address, access->size) || access->size > OZZ_GRANULE;
	bool delayed = thread->saved && divisible && order != OZZ_ORDER_FULL &&
		       ozz_request_for(thread, access, OZZ_ACTION_DELAY_STORE);

	notice_hidden_stores(thread, access);
	write_bytes(thread, access, delayed);
	if (order == OZZ_ORDER_FULL)
		ozz_fence(thread);
}

/* An RMW reads the newest value, after its thread's own stores to it. */
void ozz_prepare_rmw(struct ozz_thread *thread, const struct ozz_access *access)
{
	if (ozz_order_of(access->word) != OZZ_ORDER_PLAIN) {
		if (thread->before_atomic)
			ozz_fence(thread);
		thread->before_atomic = false;
		thread->made_rmw = true;
	}
	if (thread->pending_count)
		ozz_buffer_commit(thread, access->address, access->size, 0);
	read_bytes(thread, access, 0);
	ozz_prepare_write(thread, access);
}

/* One that failed was only a marked load, which ozz_prepare_rmw() has covered. */
void ozz_emulate_rmw(struct ozz_thread *thread, const struct ozz_access *access, bool succeeded)
{
	if (!succeeded)
		return;
	write_bytes(thread, access, false);
	if (ozz_order_of(access->word) == OZZ_ORDER_FULL)
		ozz_fence(thread);
	else if (acquires(access->word))
		raise_floor(thread, thread->seen);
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
	if (order == OZZ_ORDER_RMB || acquires(word))
		raise_floor(thread, thread->seen);
	if ((order == OZZ_ORDER_WMB && !(ozz_sabotage & OZZ_IGNORE_WMB)) || releases(word))
		thread->line++;
}

static void pass_lines(struct ozz_thread *thread)
{
	if (thread->pending_count && thread->pending[0].line < thread->line)
		ozz_buffer_commit(thread, 0, 0, thread->line);
}

/* Code that may read and write anything, without barriers of its own. */
void ozz_emulate_opaque(struct ozz_thread *thread)
{
	pass_lines(thread);
	write_unseen(thread);
	thread->seen = ozz_test.clock;
}

/* Plain accesses to one's own stack are too many to log, and seldom shared. */
void ozz_emulate_own_stack(struct ozz_thread *thread, u64 word)
{
	if (ozz_kind_of(word) != OZZ_KIND_LOAD)
		pass_lines(thread);
	thread->floor = max(thread->floor, thread->stack_written);
}

void ozz_emulate_free(struct ozz_thread *thread, unsigned long address, unsigned long size)
{
	if (thread->pending_count)
		ozz_buffer_commit(thread, address, size, 0);
	ozz_history_purge(address, size);
}
