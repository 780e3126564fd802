// SPDX-License-Identifier: GPL-2.0
/* Where the kernel sleeps, takes interrupts, waits for readers, allocates, frees and crashes. */
#include <linux/console.h>
#include <linux/debug_locks.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "../../mm/slab.h"
#include "callbacks.h"
#include "calls.h"
#include "channel.h"
#include "deferral.h"
#include "emulator.h"
#include "hook_declarations.h"
#include "migration.h"
#include "pieces.h"
#include "poison.h"
#include "sleepers.h"
#include "trace.h"
#include "turns.h"

/* The task that is printing a report of lockdep's, if any. */
static struct task_struct *lock_reporter;

/* The caller's thread, whether or not it is its turn. */
static struct ozz_thread *own_thread(void)
{
	struct ozz_thread *piece = ozz_test.outside_interest ? ozz_profiled_piece() : NULL;
	int i;

	if (piece)
		return piece;
	for (i = 0; i < OZZ_THREADS && !ozz_test.crashed; i++) {
		if (READ_ONCE(ozz_test.threads[i].task) == current)
			return &ozz_test.threads[i];
	}
	return NULL;
}

static void fence_caller(void)
{
	struct ozz_thread *thread = ozz_enter();

	if (!thread)
		return;
	ozz_fence(thread);
	ozz_trace_barrier(thread, OZZ_ORDER_FULL);
	ozz_leave(thread);
}

void ozz_task_exit(unsigned long code, unsigned long second, unsigned long third)
{
	ozz_kernel_thread_stops();
	ozz_stop_tracing();
	ozz_close_call();
	ozz_call_exits();
}

void ozz_schedule_enter(unsigned long preempted, unsigned long second, unsigned long third)
{
	bool sleeps = !preempted && !task_is_running(current) &&
		      !signal_pending_state(READ_ONCE(current->__state), current);
	struct ozz_thread *thread;

	if (sleeps)
		ozz_kernel_thread_stops();
	thread = own_thread();
	if (thread) {
		fence_caller();
		if (!thread->paused++ && sleeps)
			ozz_sleep(thread);
	}
	ozz_hold_ticks(false);
	if (sleeps)
		ozz_call_sleeps();
}

static void resume_thread(struct ozz_thread *thread)
{
	/* A call can change its own affinity. */
	if (ozz_test.paired && !thread->moving && thread->cpu != raw_smp_processor_id())
		ozz_abandon();
	if (thread->paused == 1)
		ozz_wake(thread);
	thread->paused--;
}

void ozz_schedule_leave(void)
{
	struct ozz_thread *thread = own_thread();

	if (thread && thread->paused)
		resume_thread(thread);
	ozz_kernel_thread_runs();
}

void ozz_interrupt_enter(unsigned long first, unsigned long second, unsigned long third)
{
	struct ozz_thread *thread = own_thread();

	ozz_find_irq_stack();
	WRITE_ONCE(ozz_test.intruded, true);
	if (thread)
		thread->paused++;
}

void ozz_interrupt_leave(void)
{
	struct ozz_thread *thread = own_thread();

	if (thread && thread->paused)
		thread->paused--;
}

/* What RCU does inside is not traced: it is a fence for both threads. */
void ozz_grace_enter(unsigned long first, unsigned long second, unsigned long third)
{
	struct ozz_thread *thread = own_thread();

	ozz_expect_callback();
	if (!thread || thread->grace_depth++)
		return;
	fence_caller();
	thread->paused++;
	ozz_await_grace(thread);
}

void ozz_grace_leave(void)
{
	struct ozz_thread *thread = own_thread();

	if (!thread || !thread->grace_depth || --thread->grace_depth)
		return;
	ozz_wake(thread);
	thread->paused--;
	thread = ozz_enter();
	if (thread) {
		ozz_fence_both(thread);
		ozz_leave(thread);
	}
}

void ozz_srcu_lock(unsigned long domain, unsigned long second, unsigned long third)
{
	struct ozz_thread *thread = own_thread();

	if (thread)
		thread->srcu_depth++;
}

void ozz_srcu_unlock(void)
{
	struct ozz_thread *thread = own_thread();

	if (thread)
		thread->srcu_depth--;
}

/* The locks that it takes must not order the kernel's own accesses. */
void ozz_sanitizer_enter(unsigned long first, unsigned long second, unsigned long third)
{
	struct ozz_thread *thread = own_thread();

	if (thread && thread->sanitizer_depth && !thread->paused)
		thread->sanitizer_depth++;
	else if (thread && ozz_enter())
		thread->sanitizer_depth = 1;
}

void ozz_sanitizer_leave(void)
{
	struct ozz_thread *thread = own_thread();

	if (thread && thread->sanitizer_depth && !thread->paused && !--thread->sanitizer_depth)
		ozz_leave(thread);
}

/* A store that is still hidden would land in the memory after its free. */
static void refuse_late_stores(unsigned long address, unsigned long size)
{
	int i, j;

	for (i = 0; i < OZZ_THREADS; i++) {
		struct ozz_thread *thread = &ozz_test.threads[i];

		for (j = 0; READ_ONCE(thread->hidden) && j < thread->pending_count; j++) {
			const struct ozz_store *store = &thread->pending[j];

			if (store->granule - address >= size)
				continue;
			ozz_crash_begins(0, 0, 0);
			pr_emerg("BUG: ozz: delayed store to freed memory, site %llx\n",
				 ozz_site_of(store->word));
			dump_stack();
			panic("ozz: delayed store to freed memory");
		}
	}
}

static void on_free(unsigned long address, unsigned long size)
{
	struct ozz_thread *thread = ozz_enter();

	refuse_late_stores(address, size);
	if (thread) {
		ozz_emulate_free(thread, address, size);
		ozz_trace_event(thread, OZZ_KIND_OPAQUE, address, size);
		ozz_leave(thread);
	}
}

static bool in_test(void)
{
	return READ_ONCE(ozz_armed) && !ozz_test.crashed;
}

void ozz_new_object(unsigned long slab, unsigned long object, unsigned long flags)
{
	const struct kmem_cache *cache = (struct kmem_cache *)slab;
	struct ozz_thread *thread;

	if (!object)
		return;
	/* The host matches the objects of different programs by the profiles of lone calls. */
	thread = in_test() && !ozz_test.paired ? ozz_enter() : NULL;
	if (thread) {
		ozz_trace_event(thread, OZZ_KIND_NEW_OBJECT, object, cache->object_size);
		ozz_leave(thread);
	}
	ozz_poison_object(cache, object, (__force gfp_t)flags);
}

void ozz_free_object(unsigned long slab, unsigned long object, unsigned long third)
{
	const struct kmem_cache *cache = (struct kmem_cache *)slab;

	if (!in_test())
		return;
	/* Such an object may still be written, until its page is freed. */
	if (!(cache->flags & SLAB_TYPESAFE_BY_RCU))
		on_free(object, cache->object_size);
}

void ozz_free_pages(unsigned long page, unsigned long order, unsigned long third)
{
	if (in_test())
		on_free((unsigned long)page_address((struct page *)page), PAGE_SIZE << order);
}

/* No store may be put back through a mapping that is gone. The other's loads may still be old. */
void ozz_free_mapping(unsigned long address, unsigned long second, unsigned long third)
{
	struct ozz_thread *thread = in_test() ? ozz_enter() : NULL;

	if (thread) {
		ozz_await_late_read(thread);
		ozz_flush_both(thread);
		ozz_fence(thread);
		ozz_leave(thread);
	} else if (in_test()) {
		ozz_outsider_waits();
	}
}

/* The other thread stays parked, so that the report stands alone. */
void ozz_crash_begins(unsigned long first, unsigned long second, unsigned long third)
{
	ozz_test.crashed = true;
	WRITE_ONCE(ozz_test.running, NULL);
	WRITE_ONCE(lock_reporter, NULL);
}

void ozz_lock_report_begins(unsigned long first, unsigned long second, unsigned long third)
{
	if (!debug_locks || ozz_test.crashed)
		return;
	ozz_crash_begins(0, 0, 0);
	WRITE_ONCE(lock_reporter, current);
}

void ozz_lock_report_ends(void)
{
	if (unlikely(READ_ONCE(lock_reporter) == current))
		panic("lockdep has made a report");
}

void ozz_crash_ends(unsigned long wait, unsigned long second, unsigned long third)
{
	console_flush_on_panic(CONSOLE_FLUSH_PENDING);
	ozz_channel_announce(OZZ_STATE_CRASHED);
	for (;;) {
		raw_local_irq_disable();
		halt();
	}
}
