// SPDX-License-Identifier: GPL-2.0
/*
 * Uses every primitive and hook as kernel code would. The host compares each
 * profile with what checks.h expects, so a kernel whose headers have escaped
 * the overlay is refused before it can give a false finding.
 */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/refcount.h>
#include <linux/rwsem.h>
#include <linux/seqlock.h>
#include <linux/slab.h>
#include <linux/srcu.h>
#include <linux/task_work.h>
#include <linux/version.h>
#include <linux/vmalloc.h>
#include <ozz/module.h>

#include "../history.h"
#include "../never_reordered.h"
#include "../pieces.h"
#include "../poison.h"
#include "../sleepers.h"

#define OBJECT_BYTES 256
#define LONGEST_WAIT 100000
/* An older kernel lacks __call_rcu_common(), so its callbacks are not followed. */
#define HOOKS_CALL_RCU (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 2, 0))

/* Private to KASAN. Its second argument has changed type, but not meaning. */
u32 kasan_save_stack(gfp_t flags, u32 may_allocate);

static struct {
	unsigned long word;
	unsigned long *pointer;
	atomic_t atomic;
	atomic64_t atomic64;
	atomic_long_t atomic_long;
	refcount_t one, two;
	spinlock_t spinlock;
	rwlock_t rwlock;
	struct mutex mutex;
	struct rw_semaphore rwsem;
	seqcount_t seqcount;
} probe;

DEFINE_STATIC_SRCU(domain);

/* Volatile, so that the compiler neither knows nor drops them. */
static volatile unsigned long bit = 3, sink;
static volatile int pause_in_interrupt;
static void *object, *page, *mapping;

#define touch() WRITE_ONCE(probe.word, 1)

/* Far from the start, where the allocator keeps its own data. */
static u64 *last_word(void *memory)
{
	return memory + OBJECT_BYTES - sizeof(u64);
}

static u64 *as_history_has_it(u64 *word)
{
	unsigned long address = (unsigned long)word;

	return ozz_in_vmalloc_area(address) ? (u64 *)ozz_first_address(address) : word;
}

static bool has_history(u64 *word)
{
	return ozz_history_read(&ozz_test.threads[1], (unsigned long)word, ~0ULL, 1, 0).missed;
}

#define FORGETS(place, free)                           \
	do {                                           \
		u64 *word = as_history_has_it(place);  \
		WRITE_ONCE(*place, ~*place);           \
		passed = has_history(word);            \
		free;                                  \
		passed = passed && !has_history(word); \
	} while (0)

static bool counts_srcu_readers(void)
{
	int index = srcu_read_lock(&domain);
	int inside = ozz_test.threads[0].srcu_depth;

	srcu_read_unlock(&domain, index);
	return inside == 1 && !ozz_test.threads[0].srcu_depth;
}

static void note_pause(struct irq_work *work)
{
	pause_in_interrupt = ozz_test.threads[0].paused;
}

static bool pauses_in_interrupts(void)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(note_pause);
	int waited;

	pause_in_interrupt = -1;
	irq_work_queue(&work);
	for (waited = 0; pause_in_interrupt < 0 && waited < LONGEST_WAIT; waited++)
		barrier();
	return pause_in_interrupt > 0;
}

static void never_fires(struct timer_list *timer)
{
}

static bool follows_timer(void)
{
	static DEFINE_TIMER(timer, never_fires);
	bool due;

	mod_timer(&timer, jiffies + HZ);
	due = ozz_wake_up_is_due();
	timer_delete_sync(&timer);
	return due && !ozz_wake_up_is_due();
}

static bool times_out(bool high_resolution)
{
	ktime_t left = TICK_NSEC;

	set_current_state(TASK_UNINTERRUPTIBLE);
	if (high_resolution)
		schedule_hrtimeout(&left, HRTIMER_MODE_REL);
	else
		schedule_timeout(1);
	return ozz_has_timed_out();
}

static void do_nothing(struct rcu_head *head)
{
}

static bool follows_callback(void)
{
	call_rcu(object, do_nothing);
	return ozz_wake_up_is_due();
}

static volatile int kind_run;

static void note_kind(void)
{
	const struct ozz_open_piece *piece = ozz_innermost_piece();

	kind_run = piece ? piece->work.kind : OZZ_THREAD_CALL;
}

#define NOTES_KIND(name, type)         \
	static void name(type *unused) \
	{                              \
		note_kind();           \
	}
NOTES_KIND(in_work, struct work_struct)
NOTES_KIND(in_timer, struct timer_list)
NOTES_KIND(in_tasklet, struct tasklet_struct)
NOTES_KIND(in_callback, struct callback_head)
NOTES_KIND(in_irq_work, struct irq_work)

static int in_kthread(void *unused)
{
	note_kind();
	return 0;
}

static DECLARE_WORK(deferred_work, in_work);
static DEFINE_TIMER(deferred_timer, in_timer);
static DECLARE_TASKLET(deferred_tasklet, in_tasklet);
static DEFINE_IRQ_WORK(deferred_irq_work, in_irq_work);
static struct callback_head deferred_head;

#define FOLLOWS(kind, ...)                                   \
	do {                                                 \
		int ticks = HZ;                              \
		kind_run = OZZ_NONE;                         \
		__VA_ARGS__;                                 \
		while (kind_run == OZZ_NONE && ticks--)      \
			schedule_timeout_uninterruptible(1); \
		passed = kind_run == kind;                   \
	} while (0)

static bool is_poisoned(void *memory)
{
	return want_init_on_alloc(GFP_KERNEL) ||
	       READ_ONCE(*last_word(memory)) == REPEAT_BYTE(OZZ_POISON);
}

#define CHECK(name, profile, ...)      \
	static bool check_##name(void) \
	{                              \
		bool passed = true;    \
		__VA_ARGS__;           \
		return passed;         \
	}
#include "checks.h"

static bool (*const checks[])(void) = {
#define CHECK(name, profile, ...) check_##name,
#include "checks.h"
};

static const char listing[] =
#define CHECK(name, profile, ...) #name "=" profile "\n"
#include "checks.h"
	;

/* Returns the word at @offset of the listing, and zeros past its end. */
static long list(long offset, long unused, long unused_too)
{
	long word = 0;

	if (offset >= 0 && offset < sizeof(listing))
		memcpy(&word, listing + offset, min(sizeof(word), sizeof(listing) - offset));
	return word;
}

/* Returns the probe's address, or with @size its size. It leaks: the guest is thrown away. */
static long set_up(long size, long unused, long unused_too)
{
	if (size)
		return sizeof(probe);
	memset(&probe, 0, sizeof(probe));
	probe.pointer = &probe.word;
	refcount_set(&probe.one, 1);
	refcount_set(&probe.two, 2);
	spin_lock_init(&probe.spinlock);
	rwlock_init(&probe.rwlock);
	mutex_init(&probe.mutex);
	init_rwsem(&probe.rwsem);
	seqcount_init(&probe.seqcount);
	object = kzalloc(OBJECT_BYTES, GFP_KERNEL);
	page = (void *)get_zeroed_page(GFP_KERNEL);
	mapping = vzalloc(PAGE_SIZE);
	return (long)&probe;
}

static long run(long index, long unused, long unused_too)
{
	return index >= 0 && index < ARRAY_SIZE(checks) && checks[index]();
}

/* Only KASAN notices this. */
static long overrun(long unused, long unused_too, long unused_still)
{
	return READ_ONCE(*(char *)(object + OBJECT_BYTES));
}

static int __init register_routines(void)
{
	return ozz_register_routine("c.list", list)		?:
		       ozz_register_routine("c.set_up", set_up) ?:
		       ozz_register_routine("c.run", run)	?:
		       ozz_register_routine("c.overrun", overrun);
}
late_initcall(register_routines);
