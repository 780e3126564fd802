// SPDX-License-Identifier: GPL-2.0
/*
 * The turn passes at a point, and whenever its holder could not go on: when it
 * spins, sleeps or ends. Nothing here waits on a clock.
 *
 * Each thread has a CPU to itself. One that gives up its turn hides its pending
 * stores and then holds its CPU still, with interrupts off, so that nobody
 * else runs while the other thread's pending stores lie in memory. States
 * change under the lock, and only the thread whose turn it is, or takes a
 * free one, changes the other's.
 */
#include <linux/sched/task_stack.h>
#include <asm/irq_vectors.h>

#include "emulator.h"
#include "history.h"
#include "late.h"
#include "lock.h"
#include "migration.h"
#include "scheduler.h"
#include "store_buffer.h"
#include "turns.h"

#define CALLBACK_BUDGET 4000000
/* Threads that take turns this often wait for something that neither has. */
#define MOST_YIELDS 1000
/* Holds back the timer and devices, whose vectors lie below those of IPIs. */
#define TICK_PRIORITY (LOCAL_TIMER_VECTOR >> 4)

struct ozz_test ozz_test;

static bool locked;
static bool holds_ticks[OZZ_THREADS];
/* Valid while a thread is OZZ_RECALLED. */
static struct task_struct *recaller;

static unsigned long lock(void)
{
	return ozz_lock(&locked);
}

static void unlock(unsigned long flags)
{
	ozz_unlock(&locked, flags);
}

/*
 * Every interrupt is a fence, so a tick would spoil a test at random. It is
 * only put off: the APIC delivers it when the thread sleeps or ends.
 */
void ozz_hold_ticks(bool hold)
{
	bool *held = &holds_ticks[raw_smp_processor_id()];

	if (*held == hold)
		return;
	*held = hold;
	asm volatile("mov %0, %%cr8" : : "r"(hold ? (unsigned long)TICK_PRIORITY : 0UL) : "memory");
}

static bool holds_cpu(enum ozz_thread_state state)
{
	return state == OZZ_PARKED || state == OZZ_DROWSY || state == OZZ_FINISHED;
}

static bool can_run(const struct ozz_thread *thread)
{
	return thread->state == OZZ_PARKED ||
	       (thread->state == OZZ_DROWSY && task_is_running(thread->task));
}

static void move(struct ozz_thread *thread, enum ozz_thread_state state)
{
	bool was_held = holds_cpu(thread->state);

	if (state == OZZ_RUNNING)
		WRITE_ONCE(ozz_test.running, thread);
	smp_store_release(&thread->state, state);
	if (was_held)
		ozz_scheduler->resume(thread->cpu);
}

/* Frees the CPU of a thread that has nothing to run. */
static void release(struct ozz_thread *thread)
{
	if (thread->state == OZZ_DROWSY)
		move(thread, OZZ_ASLEEP);
	else if (thread->state == OZZ_FINISHED)
		move(thread, OZZ_GONE);
}

/* Lets interrupts and other tasks in, as a preemption at this place would. */
static void lend_cpu(struct ozz_thread *thread)
{
	thread->paused++;
	ozz_hold_ticks(false);
	raw_local_irq_enable();
	if (thread->moving)
		ozz_change_cpu(thread);
	while (READ_ONCE(thread->state) == OZZ_LENT) {
		_cond_resched();
		cpu_relax();
	}
	raw_local_irq_disable();
	thread->paused--;
}

/* Context: Locked, and again on return. @flags are those from before lock(). */
static void stay(struct ozz_thread *thread, enum ozz_thread_state state, unsigned long flags)
{
	thread->lendable = ozz_is_preemptible(thread, flags);
	do {
		thread->state = state;
		smp_store_release(&locked, false);
		while (smp_load_acquire(&thread->state) == state)
			ozz_scheduler->suspend();
		if (READ_ONCE(thread->state) == OZZ_LENT)
			lend_cpu(thread);
		lock();
	} while (thread->state == OZZ_RECALLED);
	ozz_buffer_reveal(thread);
	thread->saved.size = 0;
	ozz_hold_ticks(thread->state == OZZ_RUNNING);
}

static void hand_over(struct ozz_thread *thread, enum ozz_thread_state state, unsigned long flags)
{
	if (READ_ONCE(ozz_test.intruded))
		ozz_settle(thread);
	ozz_buffer_hide(thread);
	move(ozz_other(thread), OZZ_RUNNING);
	stay(thread, state, flags);
}

static void abandon(void)
{
	int i;

	ozz_test.in_progress = false;
	WRITE_ONCE(ozz_armed, ozz_test.outside_interest > 0);
	WRITE_ONCE(ozz_test.running, NULL);
	for (i = 0; i < OZZ_THREADS; i++) {
		ozz_buffer_reveal(&ozz_test.threads[i]);
		move(&ozz_test.threads[i], OZZ_GONE);
	}
	ozz_hold_ticks(false);
}

/* The stores that were hidden may include a release, which a late read must precede. */
static void await_late_reads(void)
{
	int spins, i;

	for (i = 0; i < OZZ_THREADS; i++) {
		for (spins = MOST_YIELDS; spins && READ_ONCE(ozz_test.threads[i].late.taken);
		     spins--)
			cpu_relax();
	}
}

/**
 * ozz_abandon() - End the test, and let its calls go on by themselves.
 *
 * Context: Any. Hidden stores become visible, so the kernel is left in a state
 * that the memory model allows.
 */
void ozz_abandon(void)
{
	unsigned long flags = lock();

	if (ozz_test.in_progress && ozz_test.budget <= 0)
		ozz_test.result->disturbed = true;
	abandon();
	unlock(flags);
	await_late_reads();
}

static void yield_turn(struct ozz_thread *thread, enum ozz_thread_state state, unsigned long flags)
{
	if (++ozz_test.result->yields < MOST_YIELDS) {
		hand_over(thread, state, flags);
		return;
	}
	ozz_test.result->disturbed = true;
	abandon();
}

/* Adds to the reasons for which the callbacks must look at code outside the test. */
void ozz_add_outside_interest(int change)
{
	unsigned long flags = lock();

	ozz_test.outside_interest += change;
	if (!ozz_test.in_progress)
		ozz_test.budget = CALLBACK_BUDGET;
	WRITE_ONCE(ozz_armed, ozz_test.in_progress || ozz_test.outside_interest > 0);
	unlock(flags);
}

/* Makes the code that is running now a thread with this @index. */
void ozz_join(struct ozz_thread *thread, int index)
{
	memset(thread, 0, offsetof(struct ozz_thread, pending));
	thread->index = index;
	ozz_note_cpu(thread);
	thread->stack = (unsigned long)task_stack_page(current);
	thread->interrupt_depth = ozz_interrupt_depth();
	thread->task = current;
}

/* One thread waits here, for as long as @goes_on says, until the other calls ozz_start(). */
void ozz_wait_at_gate(struct ozz_thread *thread, bool (*goes_on)(void))
{
	unsigned long flags;

	/* The other may still need this CPU, for a TLB flush. */
	smp_store_release(&thread->state, OZZ_LENT);
	for (;;) {
		bool waits = goes_on();

		flags = lock();
		ozz_note_cpu(thread);
		/* Either may have moved. To hold the recaller's own CPU would stop both for good. */
		if (thread->state == OZZ_RECALLED && task_cpu(recaller) == thread->cpu)
			thread->state = OZZ_LENT;
		if (thread->state != OZZ_LENT || !waits)
			break;
		unlock(flags);
		cpu_relax();
	}
	if (thread->state == OZZ_RECALLED)
		stay(thread, OZZ_PARKED, flags);
	else
		thread->state = OZZ_GONE;
	unlock(flags);
}

/* Context: Locked, and again on return. @flags are those from before lock(). */
static void recall(struct ozz_thread *thread, bool (*goes_on)(void), unsigned long flags)
{
	if (thread->state != OZZ_LENT)
		return;
	thread->state = OZZ_RECALLED;
	recaller = current;
	/* Its CPU may need an answer from this one before it can come back. */
	unlock(flags);
	while (READ_ONCE(thread->state) == OZZ_RECALLED && (!goes_on || goes_on()))
		cpu_relax();
	lock();
	if (thread->state == OZZ_RECALLED)
		thread->state = OZZ_LENT;
}

static bool waits_elsewhere(const struct ozz_thread *thread)
{
	return smp_load_acquire(&thread->state) == OZZ_LENT && !READ_ONCE(thread->moving) &&
	       READ_ONCE(thread->cpu) != raw_smp_processor_id();
}

/* Returns whether @partner came to the gate while @goes_on held, and is parked. */
bool ozz_meet_at_gate(struct ozz_thread *partner, bool (*goes_on)(void))
{
	unsigned long flags;
	bool parked;

	while (!waits_elsewhere(partner) && goes_on())
		cpu_relax();
	flags = lock();
	if (waits_elsewhere(partner))
		recall(partner, goes_on, flags);
	parked = partner->state == OZZ_PARKED;
	ozz_note_cpu(ozz_other(partner));
	/* From here on no tick may spin on something that the parked CPU owes. */
	ozz_hold_ticks(parked);
	unlock(flags);
	return parked;
}

/**
 * ozz_start() - Arm the callbacks, and return when it is @thread's turn.
 * @thread: The one that the caller has joined.
 * @plan: The test, or NULL to profile the caller alone.
 */
void ozz_start(struct ozz_thread *thread, const struct ozz_plan *plan)
{
	struct ozz_thread *other = ozz_other(thread);
	unsigned long flags = lock();

	ozz_test.in_progress = true;
	ozz_test.paired = plan;
	ozz_test.first_thread = plan ? plan->first_thread : 0;
	ozz_test.intruded = false;
	ozz_test.budget = CALLBACK_BUDGET;
	if (plan)
		ozz_history_clear();
	move(thread, OZZ_RUNNING);
	WRITE_ONCE(ozz_armed, true);
	ozz_hold_ticks(true);
	if (plan && can_run(other) &&
	    (ozz_test.move ? ozz_test.move->thread : plan->first_thread) == other->index)
		hand_over(thread, OZZ_PARKED, flags);
	unlock(flags);
}

static void give_up_turn(struct ozz_thread *thread, enum ozz_thread_state state)
{
	release(ozz_other(thread));
	thread->state = state;
	WRITE_ONCE(ozz_test.running, NULL);
	ozz_hold_ticks(false);
}

/* A migration is a fence for both. Then the plan's first thread goes on. */
static void trade_cpus(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);
	unsigned long flags = lock();

	if (thread->state != OZZ_RUNNING || other->state != OZZ_PARKED || !other->lendable ||
	    !ozz_task_may_move(other->task)) {
		unlock(flags);
		return;
	}
	ozz_fence_both(thread);
	thread->paused++;
	thread->moving = other->moving = true;
	move(other, OZZ_LENT);
	give_up_turn(thread, OZZ_ASLEEP);
	unlock(flags);

	ozz_change_cpu(thread);
	while (smp_load_acquire(&other->moving) && READ_ONCE(other->state) == OZZ_LENT) {
		yield();
		cpu_relax();
	}
	if (thread->cpu == other->cpu)
		ozz_abandon();
	ozz_wake(thread);
	thread->paused--;

	flags = lock();
	ozz_test.moved = true;
	if (thread->state == OZZ_RUNNING && ozz_test.first_thread == other->index && can_run(other))
		hand_over(thread, OZZ_PARKED, flags);
	unlock(flags);
}

/* At a site that a point names. Returns whether other code may have run. */
bool ozz_reach(struct ozz_thread *thread, const struct ozz_access *access, enum ozz_when when)
{
	bool moves = ozz_move_is_due(thread, access, when);
	unsigned long flags;
	bool fired;

	if (moves)
		trade_cpus(thread);
	if (!ozz_scheduler->due(thread->index, ozz_site_of(access->word), access->occurrence, when))
		return moves;
	flags = lock();
	fired = thread->state == OZZ_RUNNING && can_run(ozz_other(thread));
	ozz_test.result->points_reached++;
	if (fired) {
		ozz_test.result->points_fired++;
		if (when == OZZ_WHEN_AFTER && !READ_ONCE(ozz_test.intruded))
			ozz_late_take_back(thread);
		hand_over(thread, OZZ_PARKED, flags);
	}
	unlock(flags);
	return moves || fired;
}

/* The thread waits for a lock, a flag or an IPI, which the other may owe it. */
void ozz_spin(struct ozz_thread *thread)
{
	unsigned long flags = lock();

	if (thread->state == OZZ_RUNNING) {
		ozz_fence(thread);
		if (can_run(ozz_other(thread)))
			yield_turn(thread, OZZ_PARKED, flags);
		else
			release(ozz_other(thread));
	}
	unlock(flags);
}

/* The thread needs what the other can commit only after its late read. */
void ozz_await_late_read(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);
	unsigned long flags = lock();

	while (thread->state == OZZ_RUNNING && other->late.taken && can_run(other))
		yield_turn(thread, OZZ_PARKED, flags);
	unlock(flags);
}

/*
 * An interrupt or another task needs a parked thread: it spins, or meets a hidden
 * RMW. It may have cut into the runtime itself, so the turn cannot pass from here.
 */
void ozz_outsider_waits(void)
{
	unsigned long flags = lock();
	int elsewhere = ozz_test.threads[0].cpu == raw_smp_processor_id();

	if (ozz_test.in_progress && holds_cpu(ozz_test.threads[elsewhere].state)) {
		ozz_test.result->disturbed = true;
		abandon();
	}
	unlock(flags);
	await_late_reads();
}

/*
 * The thread is about to sleep. It stops short of that while the other can run:
 * the other may well wake it, and then no outside code has run at all.
 */
void ozz_sleep(struct ozz_thread *thread)
{
	unsigned long flags = lock();

	if (thread->state == OZZ_RUNNING && can_run(ozz_other(thread)))
		yield_turn(thread, OZZ_DROWSY, flags);
	if (thread->state == OZZ_RUNNING && !task_is_running(current))
		give_up_turn(thread, OZZ_ASLEEP);
	unlock(flags);
}

/*
 * The thread is about to wait for a grace period. The other thread first runs
 * out of any read-side section, and then keeps its place meanwhile.
 */
void ozz_await_grace(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);
	unsigned long flags = lock();

	while (thread->state == OZZ_RUNNING) {
		ozz_fence_both(thread);
		if (can_run(other) && !other->lendable) {
			yield_turn(thread, OZZ_PARKED, flags);
			continue;
		}
		if (other->state == OZZ_PARKED)
			move(other, OZZ_LENT);
		give_up_turn(thread, OZZ_ASLEEP);
	}
	unlock(flags);
}

/* Back from a sleep or a grace period. Context: Interrupts on. */
void ozz_wake(struct ozz_thread *thread)
{
	unsigned long flags = lock();

	if (thread->state == OZZ_ASLEEP && ozz_test.running) {
		stay(thread, OZZ_PARKED, flags);
	} else if (thread->state == OZZ_ASLEEP) {
		move(thread, OZZ_RUNNING);
		recall(ozz_other(thread), NULL, flags);
	}
	ozz_hold_ticks(thread->state == OZZ_RUNNING);
	unlock(flags);
}

/* The thread's call or piece has returned. It holds its CPU until the other's has too. */
void ozz_finish(struct ozz_thread *thread)
{
	struct ozz_thread *other = ozz_other(thread);
	unsigned long flags = lock();

	if (thread->state == OZZ_RUNNING) {
		ozz_buffer_flush(thread);
		if (can_run(other))
			hand_over(thread, OZZ_FINISHED, flags);
		else if (other->state == OZZ_DROWSY || other->state == OZZ_ASLEEP)
			give_up_turn(thread, OZZ_GONE);
		else
			abandon();
	}
	ozz_hold_ticks(false);
	thread->task = NULL;
	unlock(flags);
}
