// SPDX-License-Identifier: GPL-2.0
/*
 * When no task can run, only a timer or an RCU callback can wake a sleeper. So
 * this file follows those that the job's calls, and the kernel's workers, have
 * asked for. A timer on a call's own stack is its timeout, which is no wake-up.
 *
 * The hooks run on both CPUs and in interrupts. An entry is claimed by a
 * cmpxchg, and a full table only makes a sleeper count as blocked too early.
 */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/sched/stat.h>
#include <linux/sched/task_stack.h>
#include <linux/smp.h>
#include <linux/timer.h>

#include "clock.h"
#include "hook_declarations.h"
#include "jobs.h"
#include "never_reordered.h"
#include "sleepers.h"

#define MOST_OPEN_CALLS 32
#define MOST_TIMERS 32
/* An uninterruptible sleep that is this short is a turn of a polling loop. */
#define BRIEF_TIMEOUT 2

/* A call that has begun and not ended, whether or not the script waits for it. */
static struct open_call {
	struct task_struct *task;
	unsigned long stack;
	unsigned int call;
	int delays;
	/* The timer of its latest timeout, while that is armed. */
	unsigned long timeout;
	bool timed_out;
} open_calls[MOST_OPEN_CALLS];

static unsigned long timers[MOST_TIMERS];

/* How far the two tables have been used in this job. */
static int calls_used, timers_used;
static bool expects_callback;
/* Of the latest RCU callback, by ozz_steady_ticks(). */
static unsigned long callback_queued;

static struct open_call *own_call(void)
{
	int i;

	for (i = 0; i < READ_ONCE(calls_used); i++) {
		if (READ_ONCE(open_calls[i].task) == current)
			return &open_calls[i];
	}
	return NULL;
}

static struct open_call *call_with_stack(unsigned long address)
{
	int i;

	for (i = 0; i < READ_ONCE(calls_used); i++) {
		if (READ_ONCE(open_calls[i].task) && address - open_calls[i].stack < THREAD_SIZE)
			return &open_calls[i];
	}
	return NULL;
}

static void count_as_used(int *used, int index)
{
	int old = READ_ONCE(*used);

	while (old <= index && !arch_try_cmpxchg(used, &old, index + 1))
		;
}

void ozz_open_call(unsigned int call)
{
	int i;

	WRITE_ONCE(expects_callback, false);
	for (i = 0; i < MOST_OPEN_CALLS; i++) {
		struct open_call *open = &open_calls[i];

		if (open->task || arch_cmpxchg(&open->task, NULL, current))
			continue;
		open->stack = (unsigned long)task_stack_page(current);
		open->call = call;
		open->delays = 0;
		open->timeout = 0;
		open->timed_out = false;
		count_as_used(&calls_used, i);
		return;
	}
}

/* Returns false if the script has ended without the caller's call. */
bool ozz_close_call(void)
{
	struct open_call *open = own_call();

	return open && arch_xchg(&open->task, NULL);
}

/* The call that the current task is in, or OZZ_NONE. */
int ozz_own_call(void)
{
	const struct open_call *open = own_call();

	return open ? open->call : OZZ_NONE;
}

bool ozz_is_on_stack_of_call(unsigned long address)
{
	return call_with_stack(address);
}

/* Whether a timeout has ended a sleep of the caller's call. */
bool ozz_has_timed_out(void)
{
	const struct open_call *open = own_call();

	return open && open->timed_out;
}

bool ozz_is_any_call_open(void)
{
	int i;

	for (i = 0; i < READ_ONCE(calls_used); i++) {
		if (READ_ONCE(open_calls[i].task))
			return true;
	}
	return false;
}

/* For a job that goes on from another's set-up, and so did not see these calls begin. */
void ozz_report_open_calls(void)
{
	int i;

	for (i = 0; i < calls_used; i++) {
		if (READ_ONCE(open_calls[i].task))
			ozz_call_result(open_calls[i].call)->status = OZZ_CALL_UNFINISHED;
	}
}

/* The script is over, so the calls that still sleep do so for good. */
void ozz_report_sleepers(void)
{
	int i;

	for (i = 0; i < calls_used; i++) {
		struct open_call *open = &open_calls[i];
		struct task_struct *task;

		rcu_read_lock();
		task = arch_xchg(&open->task, NULL);
		if (task && (open->timeout || open->timed_out))
			ozz_call_result(open->call)->sleep = OZZ_SLEEP_UNTIL_TIMEOUT;
		else if (task && (READ_ONCE(task->__state) & TASK_NORMAL))
			ozz_call_result(open->call)->sleep = OZZ_SLEEP_FOR_GOOD;
		rcu_read_unlock();
	}
}

void ozz_forget_sleepers(void)
{
	memset(open_calls, 0, calls_used * sizeof(*open_calls));
	memset(timers, 0, timers_used * sizeof(*timers));
	calls_used = timers_used = 0;
}

static bool works_for_job(void)
{
	return READ_ONCE(ozz_job) && !in_hardirq() &&
	       ((current->flags & PF_WQ_WORKER) || own_call());
}

static void note_timer(unsigned long timer, long ticks)
{
	struct open_call *open = call_with_stack(timer);
	int i;

	if (open && !open->delays) {
		open->timeout = timer;
		if (ticks > BRIEF_TIMEOUT || !(READ_ONCE(current->__state) & TASK_UNINTERRUPTIBLE))
			return;
	}
	for (i = 0; i < MOST_TIMERS && ticks <= OZZ_CALL_TIMEOUT; i++) {
		if (timers[i] || arch_cmpxchg(&timers[i], 0, timer))
			continue;
		count_as_used(&timers_used, i);
		return;
	}
}

void ozz_timer_armed(unsigned long base, unsigned long address, unsigned long third)
{
	const struct timer_list *timer = (struct timer_list *)address;

	if (works_for_job() && !(timer->flags & TIMER_DEFERRABLE))
		note_timer(address, timer->expires - jiffies);
}

/* The caller holds the timer's lock, and this clock takes none. */
long ozz_ticks_left(const struct hrtimer *timer, const struct hrtimer_clock_base *base)
{
	s64 left = hrtimer_get_expires(timer) - base->offset - (s64)ktime_get_mono_fast_ns();

	return left / (s64)TICK_NSEC + 1;
}

void ozz_hrtimer_armed(unsigned long address, unsigned long clock, unsigned long third)
{
	/* The tick's own timer is a per-CPU variable. */
	if (works_for_job() && !ozz_is_per_cpu(address))
		note_timer(address, ozz_ticks_left((void *)address, (void *)clock));
}

void ozz_forget_timer(unsigned long timer)
{
	int i;

	for (i = 0; i < READ_ONCE(timers_used); i++) {
		if (READ_ONCE(timers[i]) == timer)
			WRITE_ONCE(timers[i], 0);
	}
}

/* A timer that is about to fire is removed too, but not by the call that armed it. */
void ozz_timer_removed(unsigned long timer, unsigned long second, unsigned long third)
{
	struct open_call *open = call_with_stack(timer);

	if (open && open->timeout == timer && open->task == current && in_task())
		open->timeout = 0;
	ozz_forget_timer(timer);
}

void ozz_timer_fires(unsigned long timer, unsigned long second, unsigned long third)
{
	struct open_call *open = call_with_stack(timer);

	if (!open || open->timeout != timer)
		return;
	open->timeout = 0;
	open->timed_out = true;
}

void ozz_hrtimer_fires(unsigned long first, unsigned long second, unsigned long timer)
{
	ozz_timer_fires(timer, 0, 0);
}

void ozz_delay_enter(unsigned long first, unsigned long second, unsigned long third)
{
	struct open_call *open = own_call();

	if (open)
		open->delays++;
}

void ozz_delay_leave(void)
{
	struct open_call *open = own_call();

	if (open && open->delays)
		open->delays--;
}

void ozz_expect_callback(void)
{
	if (!works_for_job())
		return;
	WRITE_ONCE(callback_queued, ozz_steady_ticks());
	WRITE_ONCE(expects_callback, true);
}

void ozz_callback_queued(unsigned long first, unsigned long second, unsigned long third)
{
	ozz_expect_callback();
}

/* Whether a timer or an RCU callback is on its way. */
bool ozz_wake_up_is_due(void)
{
	int i;

	for (i = 0; i < READ_ONCE(timers_used); i++) {
		if (READ_ONCE(timers[i]))
			return true;
	}
	return READ_ONCE(expects_callback) && ozz_may_yet_come(READ_ONCE(callback_queued));
}

static void look_for_work(void *busy)
{
	*(bool *)busy = !is_idle_task(current) || in_serving_softirq() || local_softirq_pending();
}

/* Whether the caller alone can run. The IPI waits for any wake-up that is on its way. */
bool ozz_nothing_runs(void)
{
	bool busy = nr_running() > 1;

	if (!busy)
		smp_call_function_single(!raw_smp_processor_id(), look_for_work, &busy, true);
	return !busy && nr_running() == 1;
}
