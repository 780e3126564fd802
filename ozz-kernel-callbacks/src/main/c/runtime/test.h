/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the test in progress, and of its two threads. */
#ifndef OZZ_RUNTIME_TEST_H
#define OZZ_RUNTIME_TEST_H

#include <linux/hash.h>
#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/types.h>

#include "ozz_protocol.h"
#include "ozz_site.h"
#include "sabotage.h"

#define OZZ_GRANULE 8UL
#define OZZ_BUFFERED_STORES 1024
/* Longer copies are not followed byte by byte, and order more instead. */
#define OZZ_LONGEST_TRACKED 256
/* Of such a copy, a test can still delay this much. */
#define OZZ_LONGEST_DELAYED 4096UL
/* A page fault in a user copy may itself make a copy. */
#define OZZ_OPEN_ACCESSES 4
/* The bytes whose granules have a bit each in one word. */
#define OZZ_STRETCH (64 * OZZ_GRANULE)
#define OZZ_STRETCH_HASH_BITS 8

/* Some bytes of one aligned word, as a store changed them. */
struct ozz_store {
	unsigned long granule;
	/* 0xff for each byte written. */
	u64 mask;
	u64 value;
	u64 replaced;
	u64 word;
	u32 occurrence;
	/* How many smp_wmb() the thread had passed. */
	u32 line;
	/* The number of the late read that made it, or 0. */
	u16 late_read;
	/* An older pending store may have some of the same bytes. */
	bool overwrites;
	/* Only while the buffer picks the stores to commit. */
	bool due;
};

/* One execution of a site. */
struct ozz_access {
	unsigned long address;
	unsigned long size;
	/* With its order weakened, if its barrier is dropped. */
	u64 word;
	/* NULL unless the test names the site; only then are runs counted. */
	struct ozz_watch *watch;
	u32 occurrence;
	/* Only in the profile of a pair; see OZZ_SITE_DEPENDENT. */
	bool dependent;
	/* It is longer than @size says. */
	bool clipped;
	/* What its address depends on; see ozz_site.h. */
	u64 origins;
};

/* The one read of a thread that a later write may overtake; see late.c. */
struct ozz_late {
	/* Nothing has ordered it yet. */
	bool open;
	/* The write in progress does not depend on it. */
	bool offered;
	/* Undone, and not yet made again. */
	bool taken;
	bool repeating;
	bool past_rmb;
	/* A cmpxchg that wrote nothing, and may do so the next time. */
	bool failed;
	/* Who made it: a task, or an interrupt of this level on top of that. */
	struct task_struct *task;
	u8 level;
	struct ozz_access read;
	/* What it left in memory, if it is a scalar. */
	u64 value;
	/* Counts the thread's late reads, from 1. */
	u16 number;
	/* Where it went, if it is a copy. */
	unsigned long destination;
};

enum ozz_thread_state {
	/* No part of the test, or no longer. */
	OZZ_GONE,
	OZZ_RUNNING,
	/* These three hold their CPU still, with interrupts off. */
	OZZ_PARKED,
	OZZ_DROWSY, /* about to sleep */
	OZZ_FINISHED,
	/* These let their CPU run other code. */
	OZZ_ASLEEP,
	OZZ_LENT, /* keeps its place while the other waits for a grace period */
	OZZ_RECALLED, /* was lent, and must park again */
};

struct ozz_thread {
	int index;
	/* The same as @index, until a move. */
	int cpu;
	/* On its way to the other CPU. */
	bool moving;
	struct task_struct *task;
	unsigned long stack;
	/* Where its CPU runs softirqs and interrupts. */
	unsigned long irq_stack;
	/* ozz_interrupt_depth() in its own code. */
	int interrupt_depth;
	enum ozz_thread_state state;
	/* In the scheduler, an interrupt or a grace period: not its own code. */
	int paused;
	/* In the runtime, which calls a few instrumented helpers. */
	bool inside;
	int sanitizer_depth;
	/* Whether a grace period can pass while it stays parked. */
	bool lendable;
	int grace_depth;
	int srcu_depth;
	unsigned int idle_loads;

	/* The start of the load window. */
	u32 floor;
	/* The commit time of the newest value read from the other thread. */
	u32 seen;
	/* What that was at its last unlock, and what its newest read would acquire. */
	u32 unlocked;
	u32 acquired;
	/* As @seen, of the values that may reach an address, and of those that may be returned. */
	u32 heads;
	u32 returned;
	/* What @heads was at its last unseen write. */
	u32 unseen_heads;
	/* When it last may have written memory that the history lacks. */
	u32 wrote_unseen;
	/* When the other thread last wrote to this one's stack. */
	u32 stack_written;
	u32 line;
	bool before_atomic;
	bool made_rmw;
	bool reads_old;
	struct ozz_late late;

	/* Accesses between their begin and end callbacks, innermost last. */
	int open_count;
	struct ozz_access open[OZZ_OPEN_ACCESSES];
	/* The part of the open write whose bytes are in @replaced. Its size is 0 if none is. */
	struct ozz_access saved;

	/* The first byte of the lock word that it is about to update. */
	u8 lock_byte;

	u64 *profile;
	u64 profile_capacity;

	bool hidden;
	int pending_count;
	struct ozz_store pending[OZZ_BUFFERED_STORES];
	u64 replaced[OZZ_LONGEST_DELAYED / OZZ_GRANULE + 1];

	/* The granules of its stores, pending or in the history. Stretches may share a word. */
	u64 written[1 << OZZ_STRETCH_HASH_BITS];
};

struct ozz_test {
	/* The one thread that may run, if any. */
	struct ozz_thread *running;
	bool in_progress;
	/* While this is not 0, the callbacks are armed for code outside the test too. */
	int outside_interest;
	/* False while a lone call is only profiled. */
	bool paired;
	/* Code that is no part of the test has run; see ozz_settle(). */
	bool intruded;
	bool crashed;
	int first_thread;
	/* Where the threads are to trade CPUs, if anywhere, and whether they have. */
	const struct ozz_point *move;
	bool moved;
	/* Callbacks left before the test is given up as endless. */
	long budget;
	u32 clock;
	struct ozz_result *result;
	struct ozz_thread threads[OZZ_THREADS];
};

extern struct ozz_test ozz_test;

/* Every instrumented access tests this inline. */
extern bool ozz_armed;
/* Whether the test needs to know where values go: it reads old or late, or is profiled. */
extern bool ozz_follows_values;

static inline struct ozz_thread *ozz_other(const struct ozz_thread *thread)
{
	return &ozz_test.threads[!thread->index];
}

static inline bool ozz_on_stack(const struct ozz_thread *thread, unsigned long address)
{
	return (address - thread->stack < THREAD_SIZE) |
	       (address - thread->irq_stack < IRQ_STACK_SIZE);
}

static inline int ozz_interrupt_depth(void)
{
	return preempt_count() & (NMI_MASK | HARDIRQ_MASK);
}

static inline u32 ozz_stretch_of(unsigned long address)
{
	return hash_64(address / OZZ_STRETCH, OZZ_STRETCH_HASH_BITS);
}

static inline void ozz_note_written(struct ozz_thread *thread, unsigned long address)
{
	thread->written[ozz_stretch_of(address)] |= 1ULL << address / OZZ_GRANULE % 64;
}

static inline bool ozz_may_have_written(const struct ozz_thread *thread, unsigned long address)
{
	return thread->written[ozz_stretch_of(address)] >> address / OZZ_GRANULE % 64 & 1;
}

static inline bool ozz_within_granule(unsigned long address, unsigned long size)
{
	return address % OZZ_GRANULE + size <= OZZ_GRANULE;
}

static inline enum ozz_kind ozz_kind_of(u64 word)
{
	return word & OZZ_SITE_KIND_MASK;
}

static inline enum ozz_order ozz_order_of(u64 word)
{
	return word >> OZZ_SITE_ORDER_SHIFT & OZZ_SITE_ORDER_MASK;
}

static inline u64 ozz_site_of(u64 word)
{
	return word >> OZZ_SITE_ID_SHIFT;
}

static inline u64 ozz_reword(u64 word, enum ozz_kind kind, enum ozz_order order)
{
	word &= ~(u64)(OZZ_SITE_ORDER_MASK << OZZ_SITE_ORDER_SHIFT | OZZ_SITE_KIND_MASK);
	return word | order << OZZ_SITE_ORDER_SHIFT | kind;
}

static inline bool ozz_acquires(u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	return order == OZZ_ORDER_ACQUIRE || order == OZZ_ORDER_ACQUIRE_RELEASE ||
	       order == OZZ_ORDER_FULL;
}

static inline bool ozz_releases(u64 word)
{
	enum ozz_order order = ozz_order_of(word);

	return order == OZZ_ORDER_RELEASE || order == OZZ_ORDER_ACQUIRE_RELEASE ||
	       order == OZZ_ORDER_FULL;
}

/* Code without KASAN is left out: the pass does not see all that it does to a lock word. */
static inline bool ozz_unlocks(u64 word)
{
	return (word & OZZ_SITE_LOCK) && (word & OZZ_SITE_CHECKED) &&
	       ozz_order_of(word) == OZZ_ORDER_RELEASE;
}

/* A barrier or a release makes the open read final. */
static inline void ozz_order_late_read(struct ozz_thread *thread)
{
	if (!ozz_sabotaged(OZZ_IGNORE_BARRIERS_WHEN_LATE))
		thread->late.open = false;
}

#define ozz_for_each_granule(granule, access)                      \
	for (granule = round_down((access)->address, OZZ_GRANULE); \
	     granule < (access)->address + (access)->size; granule += OZZ_GRANULE)

/* The bytes of @granule that lie in the range, as 0xff each. */
static inline u64 ozz_mask(unsigned long granule, unsigned long address, unsigned long size)
{
	unsigned long from = max(address, granule);
	unsigned long to = min(address + size, granule + OZZ_GRANULE);

	if (from >= to)
		return 0;
	return ~0ULL >> 8 * (OZZ_GRANULE - (to - from)) << 8 * (from - granule);
}

static inline u64 ozz_peek(unsigned long granule)
{
	return *(volatile u64 *)granule;
}

static inline u64 ozz_load(unsigned long address, unsigned long size)
{
	switch (__builtin_expect(size, 8)) {
	case 1:
		return *(volatile u8 *)address;
	case 2:
		return *(volatile u16 *)address;
	case 4:
		return *(volatile u32 *)address;
	case 8:
	default:
		return *(volatile u64 *)address;
	}
}

static inline void ozz_store(unsigned long address, unsigned long size, u64 value)
{
	switch (__builtin_expect(size, 8)) {
	case 1:
		*(volatile u8 *)address = value;
		break;
	case 2:
		*(volatile u16 *)address = value;
		break;
	case 4:
		*(volatile u32 *)address = value;
		break;
	case 8:
	default:
		*(volatile u64 *)address = value;
	}
}

#endif
