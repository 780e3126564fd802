// SPDX-License-Identifier: GPL-2.0
/*
 * A thread is a call, or a piece of deferred work that a call causes. Such a
 * call runs untraced, and the piece is held where the kernel is about to run
 * it, on the CPU where it does. So it is the call of the other thread that
 * picks its CPU. If the two cannot get a CPU each, there is no test.
 */
#include <linux/sched/signal.h>
#include <linux/task_work.h>

#include "arming.h"
#include "channel.h"
#include "clock.h"
#include "jobs.h"
#include "meeting.h"
#include "migration.h"
#include "sleepers.h"
#include "turns.h"

/* For a call to come to the gate while the piece keeps its own CPU from all else. */
#define MEETING_MS 200
/* It spins this often in any case, since a busy host may take all that time. */
#define FEWEST_SPINS 2000
#define ROUNDS_FOR_A_TICK 4
#define LOOKS 4

static enum {
	NOT_BEGUN,
	OPEN,
	STARTED,
	CANCELLED
} phase;

static struct side {
	unsigned int call;
	/* The task that is in that call, if the thread is a piece. */
	struct task_struct *cause;
	bool begun;
	bool arrived;
	/* In how many looks in a row nothing was on its way. */
	int hopeless;
	struct ozz_open_piece *piece;
	/* Of the piece's wait, by ozz_milliseconds(). */
	u64 deadline;
	unsigned int spins;
} sides[OZZ_THREADS];

static struct ozz_piece wanted_pieces[OZZ_THREADS];
static bool one_call, a_piece_waits;
/* In jiffies, by ozz_ticks() and by ozz_steady_ticks(). */
static unsigned long opened, opened_unskipped, opened_steady;
static unsigned int rounds;

struct task_struct *ozz_cause_to_hold;

/* NULL if the thread is a call. */
static const struct ozz_piece *wanted(int index)
{
	return wanted_pieces[index].kind == OZZ_THREAD_CALL ? NULL : &wanted_pieces[index];
}

/* The first piece is caused from CPU 0, as in the run that showed it. */
static int cpu_of(int index)
{
	int first = !wanted(0);

	return wanted(first) ? !!wanted(first)->elsewhere ^ (index != first) : index;
}

static void start(struct ozz_thread *thread)
{
	const unsigned int calls[] = { sides[0].call, sides[1].call };
	struct ozz_open_piece *const pieces[] = { sides[0].piece, sides[1].piece };

	WRITE_ONCE(phase, STARTED);
	ozz_arm_pair(thread, calls, pieces);
}

static void stop_holding(void)
{
	if (xchg(&ozz_cause_to_hold, NULL))
		ozz_add_outside_interest(-1);
}

void ozz_cancel_meeting(void)
{
	cmpxchg(&phase, OPEN, CANCELLED);
	stop_holding();
}

static bool is_pending(void)
{
	return READ_ONCE(phase) <= OPEN;
}

static bool cause_is_busy(int index)
{
	const struct side *side = &sides[one_call ? 0 : index];
	struct task_struct *cause = READ_ONCE(side->cause);

	return !READ_ONCE(side->begun) || (cause && task_is_running(cause));
}

/* Until the thread's piece may be nearer, or 0 if nothing will bring it. */
static unsigned long ticks_to_wait(int index)
{
	int call = sides[index].call;
	bool may_wake = READ_ONCE(sides[one_call ? 0 : index].cause) && ozz_wake_up_is_due();
	bool may_interrupt =
		wanted(index)->kind == OZZ_THREAD_IRQ && ozz_may_yet_come(opened_steady);

	if (may_wake || may_interrupt || ozz_piece_is_open(call))
		return 1;
	return ozz_ticks_to_wait(call, OZZ_ALL_KINDS);
}

/* Lets time pass towards the pieces that have yet to come, or gives them up. */
static void advance(void)
{
	unsigned long least = 0;
	int i;

	if (READ_ONCE(phase) != OPEN || ++rounds % ROUNDS_FOR_A_TICK)
		return;
	if (time_after(jiffies, opened + OZZ_FARTHEST_TIMER + HZ) ||
	    time_after(ozz_ticks(), opened_unskipped + OZZ_CALL_TIMEOUT))
		ozz_cancel_meeting();
	for (i = 0; i < OZZ_THREADS; i++) {
		unsigned long ticks;

		if (!wanted(i) || READ_ONCE(sides[i].arrived))
			continue;
		if (cause_is_busy(i))
			return;
		ticks = ticks_to_wait(i);
		/* A piece is in neither table for a moment, so one look is not enough. */
		sides[i].hopeless = ticks ? 0 : sides[i].hopeless + 1;
		if (sides[i].hopeless > LOOKS)
			ozz_cancel_meeting();
		least = min_not_zero(least, ticks);
	}
	if (least && READ_ONCE(phase) == OPEN)
		ozz_skip(least);
}

static void move_call(struct ozz_thread *thread, int cpu)
{
	thread->moving = true;
	ozz_leave_home(thread->index, cpu);
	ozz_note_cpu(thread);
	thread->moving = false;
}

/* The load balancer may have brought the piece to the CPU of the call that waits for it. */
static void make_room(void)
{
	int index = ozz_test.threads[1].task == current;
	struct ozz_thread *thread = &ozz_test.threads[index];

	if (thread->task == current && READ_ONCE(thread->state) == OZZ_LENT &&
	    smp_load_acquire(&sides[!index].arrived) && ozz_other(thread)->cpu == thread->cpu)
		move_call(thread, !thread->cpu);
}

static bool call_waits(void)
{
	if (!wanted(0) && !wanted(1)) {
		_cond_resched();
	} else {
		yield();
		make_room();
		advance();
	}
	return is_pending() && !fatal_signal_pending(current);
}

static bool leader_waits(void)
{
	_cond_resched();
	return time_before(jiffies, opened + OZZ_CALL_TIMEOUT);
}

static bool piece_waits_briefly(void)
{
	return is_pending() && sides[ozz_test.threads[1].task == current].spins++ < FEWEST_SPINS;
}

static bool piece_waits(void)
{
	int index = ozz_test.threads[1].task == current;

	if (preemptible()) {
		yield();
		ozz_note_cpu(&ozz_test.threads[index]);
	}
	/* The calls may both be asleep. */
	advance();
	return piece_waits_briefly() ||
	       (is_pending() && ozz_milliseconds() < sides[index].deadline);
}

static void wait_at_gate(struct ozz_thread *thread, bool (*goes_on)(void))
{
	smp_store_release(&sides[thread->index].arrived, true);
	ozz_wait_at_gate(thread, goes_on);
	ozz_cancel_meeting();
}

/* A cause goes ahead when the other thread could be recalled, or its cause has had its turn. */
static bool may_cause(int index)
{
	if (READ_ONCE(phase) != OPEN)
		return false;
	if (one_call || READ_ONCE(sides[!index].arrived))
		return true;
	return wanted(!index) && (!index || !cause_is_busy(0));
}

static void begin_cause(int index, int cpu)
{
	ozz_leave_home(index, cpu);
	while (!may_cause(index) && call_waits())
		cpu_relax();
	/* Emulated code is slow, so a short timer would fire while its call still holds locks. */
	if (!one_call && wanted(index)->kind == OZZ_THREAD_TIMER)
		ozz_hold_ticks(true);
	WRITE_ONCE(sides[index].cause, current);
	smp_store_release(&sides[index].begun, true);
}

/* A call that is a thread returns from here when it is its turn. */
void ozz_begin_call_of_pair(unsigned int call, int index)
{
	struct ozz_thread *thread = &ozz_test.threads[index];
	const struct ozz_script *script = ozz_channel_at(ozz_job->script);

	memcpy(wanted_pieces, ozz_channel_at(ozz_job->pieces), sizeof(wanted_pieces));
	sides[index].call = call;
	if (!index) {
		one_call = script->pair_calls < OZZ_THREADS;
		if (one_call)
			sides[1].call = call;
		/* Otherwise it would be luck whether the pair finds the earlier calls' work done. */
		ozz_catch_up(script->pair_calls);
		opened = jiffies;
		opened_unskipped = ozz_ticks();
		opened_steady = ozz_steady_ticks();
		smp_store_release(&phase, OPEN);
	}
	if (wanted(index)) {
		begin_cause(index, cpu_of(index) ^ !!wanted(index)->elsewhere);
		return;
	}
	if (one_call) {
		ozz_join(thread, index);
		begin_cause(index, 0);
		return;
	}
	if (wanted(!index))
		ozz_leave_home(index, cpu_of(index));
	ozz_join(thread, index);
	if (index || wanted(1)) {
		wait_at_gate(thread, call_waits);
	} else if (ozz_meet_at_gate(ozz_other(thread), leader_waits)) {
		start(thread);
	} else {
		/* A host that stalls is enough for this, so another try may do better. */
		ozz_job_result()->disturbed = true;
		ozz_cancel_meeting();
	}
}

/* Returns whether the caller was in a call that causes a thread. */
static bool end_cause(void)
{
	int i;

	for (i = 0; i < OZZ_THREADS; i++) {
		if (READ_ONCE(sides[i].cause) != current)
			continue;
		WRITE_ONCE(sides[i].cause, NULL);
		if (!wanted(i))
			ozz_cancel_meeting();
		return true;
	}
	return false;
}

/* Context: Any call has returned, and its result is written. */
void ozz_end_call_of_pair(void)
{
	if (!end_cause())
		return;
	ozz_hold_ticks(false);
	while (call_waits()) {
		/* As the return to user space would, which this wait puts off. */
		if (task_work_pending(current))
			task_work_run();
		cpu_relax();
	}
}

void ozz_call_of_pair_exits(void)
{
	end_cause();
}

bool ozz_pair_has_started(unsigned int call)
{
	return READ_ONCE(phase) == STARTED && sides[0].call == call;
}

/* The pair's calls have ended. A piece that still sleeps goes on by itself. */
void ozz_end_pair(void)
{
	int chances, i;

	if (!sides[0].piece && !sides[1].piece)
		return;
	for (chances = OZZ_CHANCES; chances && READ_ONCE(ozz_test.running); chances--) {
		yield();
		cpu_relax();
	}
	ozz_abandon();
	for (i = 0; i < OZZ_THREADS; i++) {
		WRITE_ONCE(ozz_test.threads[i].task, NULL);
		sides[i].piece = NULL;
	}
}

void ozz_forget_meeting(void)
{
	stop_holding();
	memset(sides, 0, sizeof(sides));
	a_piece_waits = false;
	WRITE_ONCE(phase, NOT_BEGUN);
}

static bool is_wanted(const struct ozz_queued *work, int index)
{
	const struct ozz_piece *piece = wanted(index);
	char name[OZZ_NAME_BYTES];

	if (!piece || sides[index].call != work->call || piece->kind != work->kind ||
	    piece->occurrence != work->occurrence)
		return false;
	ozz_name_queued(work, name);
	return !memcmp(name, piece->name, OZZ_NAME_BYTES);
}

/* Marks @work if it is to be a thread. */
void ozz_claim_queued(struct ozz_queued *work)
{
	int i;

	for (i = 0; i < OZZ_THREADS && READ_ONCE(phase) == OPEN; i++) {
		if (!is_wanted(work, i))
			continue;
		work->thread = i;
		if (one_call && !wanted(0) && sides[0].cause == current &&
		    !xchg(&ozz_cause_to_hold, current))
			ozz_add_outside_interest(1);
	}
}

/* The rest of a call races with the work that it has queued, as after a migration. */
void ozz_hold_cause(const struct ozz_access *access)
{
	struct ozz_thread *thread = &ozz_test.threads[0];

	if (thread->task != current || thread->paused || (access->word & OZZ_SITE_PINNED) ||
	    !ozz_may_move(thread, access))
		return;
	stop_holding();
	WRITE_ONCE(sides[0].cause, NULL);
	move_call(thread, cpu_of(0));
	wait_at_gate(thread, call_waits);
}

/* As the load balancer could. */
static void move_piece(void)
{
	static cpumask_t allowed;

	cpumask_copy(&allowed, current->cpus_ptr);
	set_cpus_allowed_ptr(current, cpumask_of(!raw_smp_processor_id()));
	set_cpus_allowed_ptr(current, &allowed);
}

/* Returns whether the caller can have a CPU to itself. If the other is a call, that one moves. */
static bool find_cpu(const struct ozz_thread *other, int index)
{
	if (other->task == current)
		return false;
	if (!smp_load_acquire(&sides[!index].arrived) || other->cpu != raw_smp_processor_id())
		return true;
	if (!preemptible() || (wanted(!index) && !ozz_piece_is_unbound()))
		return false;
	if (wanted(!index))
		move_piece();
	return true;
}

static void arrive(struct ozz_open_piece *piece, bool holds_lock)
{
	int index = piece->work.thread;
	struct ozz_thread *thread = &ozz_test.threads[index], *other = &ozz_test.threads[!index];

	if (find_cpu(other, index)) {
		ozz_join(thread, index);
		sides[index].piece = piece;
		smp_store_release(&sides[index].arrived, true);
		sides[index].spins = 0;
		sides[index].deadline = ozz_milliseconds() + MEETING_MS;
		if (wanted(!index) && !xchg(&a_piece_waits, true)) {
			/* If there is only one call, this piece may keep it from going on. */
			if (!one_call)
				sides[index].deadline += jiffies_to_msecs(OZZ_CALL_TIMEOUT);
			wait_at_gate(thread, piece_waits);
		} else if (ozz_meet_at_gate(other,
					    holds_lock ? piece_waits_briefly : piece_waits)) {
			start(thread);
		}
	}
	if (!holds_lock)
		ozz_cancel_meeting();
}

/* Such a task must not call schedule() again. */
static bool waits_for_rt_mutex(void)
{
#ifdef CONFIG_RT_MUTEXES
	return current->pi_blocked_on;
#else
	return false;
#endif
}

/**
 * ozz_piece_arrives() - Hold a piece that is to be a thread, until it is its turn.
 * @holds_lock: It will arrive again without the lock, so it need not wait long.
 */
void ozz_piece_arrives(struct ozz_open_piece *piece, bool holds_lock)
{
	/* A task that has just woken is in schedule(), which may as well go round once more. */
	bool in_schedule = !holds_lock && preempt_count() == 1 && !irqs_disabled() &&
			   (current->flags & OZZ_KERNEL_TASK) && !waits_for_rt_mutex();

	if (READ_ONCE(phase) != OPEN || (holds_lock && wanted(!piece->work.thread)))
		return;
	piece->at_gate = true;
	if (in_schedule)
		preempt_enable_no_resched();
	arrive(piece, holds_lock);
	if (in_schedule)
		preempt_disable();
	piece->at_gate = false;
}
