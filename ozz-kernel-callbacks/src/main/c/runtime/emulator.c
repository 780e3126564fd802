// SPDX-License-Identifier: GPL-2.0
/*
 * OEMU. Stores may commit late, and loads may be satisfied early, at any
 * moment since the thread's floor. docs/memory-model.md gives the rules and
 * the reasons. Where in doubt, this code orders more. Here are the barriers,
 * and reads.c and writes.c have the accesses.
 */
#include <linux/moduleparam.h>

#include "dependencies.h"
#include "emulator.h"
#include "history.h"
#include "store_buffer.h"

unsigned int ozz_sabotage;
core_param(ozz_sabotage, ozz_sabotage, uint, 0);

void ozz_fence(struct ozz_thread *thread)
{
	ozz_buffer_flush(thread);
	ozz_raise_floor(thread, ozz_test.clock);
	thread->saved.size = 0;
}

/* Commits all stores, and orders no load. Context: The other thread is not running. */
void ozz_flush_both(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);

	ozz_buffer_flush(thread);
	ozz_buffer_reveal(other);
	ozz_buffer_flush(other);
}

/* Context: The other thread is not running. */
void ozz_fence_both(struct ozz_thread *thread)
{
	ozz_flush_both(thread);
	ozz_fence(ozz_other(thread));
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

void ozz_emulate_barrier(struct ozz_thread *thread, u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	/* Code that is never reordered may also hide accesses, so it gets no finesse. */
	if (word & OZZ_SITE_PINNED) {
		ozz_fence(thread);
		ozz_write_unseen(thread);
		return;
	}
	if (order == OZZ_ORDER_FULL || (order == OZZ_ORDER_AFTER_ATOMIC && thread->made_rmw))
		ozz_fence(thread);
	if (order == OZZ_ORDER_BEFORE_ATOMIC)
		thread->before_atomic = true;
	if (order == OZZ_ORDER_RMB || ozz_acquires(word))
		ozz_raise_floor(thread, thread->seen);
	if ((order == OZZ_ORDER_WMB && !ozz_sabotaged(OZZ_IGNORE_WMB)) || ozz_releases(word))
		thread->line++;
	if (order == OZZ_ORDER_RMB && ozz_order_of(thread->late.read.word) != OZZ_ORDER_NO_RESULT)
		thread->late.past_rmb = true;
	if (ozz_acquires(word) || ozz_releases(word) ||
	    (order == OZZ_ORDER_WMB && thread->late.failed))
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
	ozz_write_unseen(thread);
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
