// SPDX-License-Identifier: GPL-2.0
/*
 * One thread of the executor leads: it makes call after call. Another stands by
 * in the kernel, and takes over if a call blocks. No clock decides that: a call
 * is blocked once it sleeps and nothing else can run to wake it. If its sleep is
 * uninterruptible, the timers and callbacks that are on their way come first.
 * Only a call whose description has a timeout is waited for by the clock.
 */
#include <linux/jiffies.h>
#include <linux/kcov.h>
#include <linux/sched/signal.h>
#include <linux/sched/stat.h>

#include "arming.h"
#include "awaiting.h"
#include "calls.h"
#include "clock.h"
#include "deferral.h"
#include "jobs.h"
#include "meeting.h"
#include "migration.h"
#include "outputs.h"
#include "queued.h"
#include "scheduler.h"
#include "sleepers.h"
#include "trace.h"
#include "turns.h"

#define BRIEF_SPIN 1000

/* The calls that the script is waiting for: the leader's, and thread 1's. */
static struct task_struct *awaited[OZZ_THREADS];
static unsigned long await_started, last_sleep;
static unsigned int awaited_call[OZZ_THREADS];
static bool leader_died, left_blocked;
/* A call was given up only because it had run for too long. */
static bool overran;
/* Whom to wake when an awaited call sleeps or ends. */
static struct task_struct *stand_in, *waiting_leader;

static void wake_watcher(void)
{
	struct task_struct *watcher = READ_ONCE(waiting_leader) ?: READ_ONCE(stand_in);

	if (watcher)
		wake_up_process(watcher);
}

static bool is_awaited(void)
{
	return READ_ONCE(awaited[0]) == current || READ_ONCE(awaited[1]) == current;
}

/* A thread of the pair returns from here when it is its turn. */
void ozz_begin_call(unsigned int call, enum ozz_role role)
{
	int index = role == OZZ_ROLE_THREAD_1;

	ozz_call_result(call)->status = OZZ_CALL_UNFINISHED;
	ozz_open_call(call);
	if (role == OZZ_ROLE_ASYNC) {
		left_blocked = true;
		return;
	}
	awaited_call[index] = call;
	ozz_allow_time(ozz_call_of_job(call)->timeout_ms);
	WRITE_ONCE(await_started, ozz_ticks());
	WRITE_ONCE(awaited[index], current);
	if (role == OZZ_ROLE_ALONE)
		ozz_arm_lone_call(call);
	else
		ozz_begin_call_of_pair(call, index);
	ozz_note_latest_call(call);
}

void ozz_stop_tracing(void)
{
	int i;

	if (!current->kcov)
		WRITE_ONCE(current->kcov_mode, KCOV_MODE_DISABLED);
	for (i = 0; i < OZZ_THREADS; i++) {
		if (READ_ONCE(ozz_test.threads[i].task) == current)
			ozz_finish(&ozz_test.threads[i]);
	}
}

static bool partner_is_out(void)
{
	return READ_ONCE(awaited[1]);
}

static bool leader_is_out(void)
{
	return READ_ONCE(awaited[0]) || READ_ONCE(leader_died);
}

/* Whether some awaited call is in none of the @states. */
static bool any_outside(unsigned int states)
{
	int i;

	for (i = 0; i < OZZ_THREADS; i++) {
		struct task_struct *task = READ_ONCE(awaited[i]);

		if (task && !(READ_ONCE(task->__state) & states))
			return true;
	}
	return false;
}

/* Most sleeps that are not interruptible end soon, by work that the call has started. */
static bool awaits_timers(void)
{
	const struct ozz_job *job = READ_ONCE(ozz_job);

	return any_outside(TASK_INTERRUPTIBLE) || (job && (job->flags & OZZ_JOB_AWAIT_TIMERS));
}

static bool all_asleep(void)
{
	return !any_outside(TASK_NORMAL) && !ozz_is_in_allowance() &&
	       !(awaits_timers() && ozz_wake_up_is_due());
}

static void look_at_sleepers(struct timer_list *unused);
static DEFINE_TIMER(next_look, look_at_sleepers);

/* A timer looks again, since a task that ran at each tick would disturb the test. */
static void look_at_sleepers(struct timer_list *unused)
{
	if (!(leader_is_out() || partner_is_out()) || any_outside(TASK_NORMAL))
		return;
	if (all_asleep()) {
		wake_watcher();
	} else {
		mod_timer(&next_look, jiffies + 1);
		/* It is no wake-up itself, and no work of the call's. */
		ozz_forget_timer((unsigned long)&next_look);
		ozz_take_queued((unsigned long)look_at_sleepers, (unsigned long)&next_look,
				&(struct ozz_queued){});
	}
}

/* Returns whether there was a call to give up. It may return at this very moment. */
static bool give_up(int thread)
{
	struct task_struct *task = xchg(&awaited[thread], NULL);

	if (task && ozz_job && !task_is_running(task))
		ozz_trace_trim(ozz_call_result(awaited_call[thread]),
			       ozz_job->flags & OZZ_JOB_COMPARISONS, task);
	return task;
}

/* The calls still awaited go on by themselves, no longer traced. */
static void forget_calls(void)
{
	int i;

	ozz_cancel_meeting();
	ozz_abandon();
	ozz_end_allowance(NULL);
	for (i = 0; i < OZZ_THREADS; i++) {
		WRITE_ONCE(ozz_test.threads[i].task, NULL);
		give_up(i);
	}
	WRITE_ONCE(leader_died, false);
	left_blocked = true;
}

/* Ends a job's calls, and returns whether any was left blocked. */
bool ozz_end_calls(void)
{
	bool any = left_blocked;

	ozz_await_work_of_job();
	forget_calls();
	ozz_forget_meeting();
	ozz_forget_moves();
	ozz_forget_deferred();
	ozz_forget_sleepers();
	ozz_follows_values = false;
	left_blocked = overran = false;
	return any;
}

/* A call that is only slow must get to show it, or its test would pass for a hang. */
static void await_slow_call(void)
{
	unsigned long end = ozz_ticks() + OZZ_HANG_TIME;

	while (overran && ozz_job_result()->observed && ozz_is_any_call_open() &&
	       time_before(ozz_ticks(), end))
		schedule_timeout_idle(1);
}

void ozz_end_script(void)
{
	int rounds;

	await_slow_call();
	/* The last call may have woken one that was blocked. */
	for (rounds = OZZ_CHANCES; left_blocked && rounds && !ozz_nothing_runs(); rounds--)
		ozz_catch_up(1);
	ozz_report_sleepers();
	if (ozz_job->plan)
		ozz_report_mappings();
	ozz_await_work_of_script();
}

/* A call that used up its time in running has not shown that its sleep is for good. */
static bool has_slept_briefly(void)
{
	return time_before(ozz_ticks(), READ_ONCE(last_sleep) + OZZ_CALL_TIMEOUT / 2);
}

/*
 * Waits for the awaited calls to block, for as long as @wanted holds. Returns
 * whether they did. The caller must be the watcher, so that changes wake it.
 */
static bool wait_for_block(bool (*wanted)(void))
{
	while (wanted() && !fatal_signal_pending(current)) {
		unsigned long waited = max((long)(ozz_ticks() - READ_ONCE(await_started)), 0L);
		bool asleep;

		if (waited > OZZ_CALL_TIMEOUT) {
			overran |= any_outside(TASK_NORMAL) || has_slept_briefly();
			return true;
		}
		set_current_state(TASK_KILLABLE | TASK_NOLOAD);
		asleep = all_asleep();
		if (wanted() && (!asleep || waited < msecs_to_jiffies(ozz_job->patience_ms))) {
			schedule_timeout(asleep ? 1 : OZZ_CALL_TIMEOUT + 1 - waited);
			continue;
		}
		__set_current_state(TASK_RUNNING);
		ozz_catch_up(1);
		if (all_asleep() && (!awaits_timers() || ozz_nothing_runs()) && all_asleep())
			return wanted();
	}
	return false;
}

static void wait_for_partner(void)
{
	int spins;

	/* Usually it has only its way out of the kernel left. */
	for (spins = 0; spins < BRIEF_SPIN && partner_is_out() && !all_asleep(); spins++)
		cpu_relax();
	if (!partner_is_out())
		return;
	smp_store_mb(waiting_leader, current);
	if (wait_for_block(partner_is_out))
		forget_calls();
	WRITE_ONCE(waiting_leader, NULL);
}

/* Only a rewind can cut a job short. */
static bool ends_job(unsigned int call)
{
	return ozz_pair_has_started(call) && (ozz_job->flags & OZZ_JOB_PAIR_ONLY) &&
	       ozz_scheduler->snapshots;
}

/* A piece that took the snapshot halfway through this would leave it writing to the old job. */
static void report(unsigned int call, u64 value, u64 error, bool in_time)
{
	bool timed_out = ozz_has_timed_out();
	struct ozz_call_result *result;
	unsigned long flags;

	local_irq_save(flags);
	result = ozz_call_result(call);
	if (in_time)
		ozz_trace_trim(result, ozz_job->flags & OZZ_JOB_COMPARISONS, NULL);
	if (ozz_close_call() || in_time) {
		result->value = value;
		result->error = error;
		result->status = in_time ? OZZ_CALL_FINISHED : OZZ_CALL_BLOCKED;
		result->sleep = timed_out ? OZZ_SLEEP_UNTIL_TIMEOUT : OZZ_SLEEP_NONE;
		ozz_report_outputs(call);
		/* A call that was only slow would pass for one that slept, so no test counts. */
		if (overran && !in_time) {
			ozz_job_result()->disturbed = true;
			ozz_job_result()->observed = 0;
		}
	}
	local_irq_restore(flags);
}

/* Returns whether the caller still leads. */
bool ozz_end_call(unsigned int call, u64 value, u64 error)
{
	bool leads = cmpxchg(&awaited[0], current, NULL) == current;

	ozz_end_allowance(current);
	report(call, value, error, leads || READ_ONCE(awaited[1]) == current);
	ozz_end_call_of_pair();
	ozz_go_home();
	if (leads) {
		wait_for_partner();
		ozz_end_pair();
		if (ends_job(call))
			ozz_end_job(false);
		/* The next call may need the result of one that this has woken. */
		if (left_blocked && !overran)
			ozz_catch_up(1);
		ozz_await_work_of_call();
	} else if (cmpxchg(&awaited[1], current, NULL) == current) {
		if (READ_ONCE(waiting_leader))
			wake_watcher();
		else
			look_at_sleepers(NULL);
	}
	return leads;
}

/* Returns 0 when the caller must take the lead, and an error if it is killed. */
long ozz_stand_by(void)
{
	smp_store_mb(stand_in, current);
	while (!fatal_signal_pending(current)) {
		if (!wait_for_block(leader_is_out)) {
			/* The timeout finds a call that runs for ever. */
			set_current_state(TASK_KILLABLE | TASK_NOLOAD);
			if (!leader_is_out())
				schedule_timeout(OZZ_CALL_TIMEOUT);
			__set_current_state(TASK_RUNNING);
			continue;
		}
		if (give_up(0) || READ_ONCE(leader_died)) {
			forget_calls();
			WRITE_ONCE(stand_in, NULL);
			return 0;
		}
	}
	cmpxchg(&stand_in, current, NULL);
	return -EINTR;
}

/* Context: In __schedule(), before it takes any lock. */
void ozz_call_sleeps(void)
{
	if (!is_awaited())
		return;
	WRITE_ONCE(last_sleep, ozz_ticks());
	look_at_sleepers(NULL);
}

void ozz_call_exits(void)
{
	ozz_call_of_pair_exits();
	if (!is_awaited())
		return;
	if (READ_ONCE(awaited[0]) == current)
		WRITE_ONCE(leader_died, true);
	cmpxchg(&awaited[0], current, NULL);
	cmpxchg(&awaited[1], current, NULL);
	wake_watcher();
}
