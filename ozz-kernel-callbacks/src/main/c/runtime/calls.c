// SPDX-License-Identifier: GPL-2.0
/*
 * One thread of the executor leads: it makes call after call. Another stands by
 * in the kernel, and takes over if a call blocks. No clock decides that: a call
 * is blocked once it sleeps and nothing else can run to wake it. If its sleep is
 * uninterruptible, the timers and callbacks that are on their way come first.
 */
#include <linux/jiffies.h>
#include <linux/kcov.h>
#include <linux/sched/signal.h>
#include <linux/sched/stat.h>

#include "calls.h"
#include "channel.h"
#include "jobs.h"
#include "migration.h"
#include "outputs.h"
#include "outsiders.h"
#include "scheduler.h"
#include "sleepers.h"
#include "trace.h"
#include "turns.h"
#include "watch.h"

/* How often other tasks get the CPU before a sleeper is given up. */
#define CHANCES 16
#define BRIEF_SPIN 1000

/* The calls that the script is waiting for: the leader's, and thread 1's. */
static struct task_struct *awaited[OZZ_THREADS];
static unsigned long await_started;
static unsigned int awaited_call[OZZ_THREADS];
static unsigned int first_of_pair = OZZ_MAX_CALLS;
static bool leader_died, left_blocked;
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

static void collect(struct ozz_thread *thread, struct task_struct *task, unsigned int call)
{
	struct ozz_call_result *result = ozz_call_result(call);

	result->status = OZZ_CALL_UNFINISHED;
	if (ozz_job->flags & OZZ_JOB_PROFILE)
		ozz_trace_profile(thread, &result->profile);
	if (ozz_job->flags & (OZZ_JOB_COVERAGE | OZZ_JOB_COMPARISONS))
		ozz_trace_cover(task, &result->coverage, thread->index,
				ozz_job->flags & OZZ_JOB_COMPARISONS);
}

static void arm(struct ozz_thread *thread, const struct ozz_plan *plan)
{
	int i;

	ozz_watch_reset(plan, ozz_channel_at(ozz_job->overrides), ozz_job->override_count);
	ozz_follows_values = plan && thread->profile;
	for (i = 0; i < OZZ_THREADS; i++) {
		ozz_test.threads[i].reads_old = ozz_watch_requests(i, OZZ_ACTION_READ_OLD_VALUE);
		ozz_follows_values |= ozz_test.threads[i].reads_old ||
				      ozz_watch_requests(i, OZZ_ACTION_READ_LATE);
	}
	ozz_test.result = ozz_job_result();
	ozz_start(thread, plan);
}

/* Lets the other tasks that can run do so, within bounds, until only @staying are left. */
static void catch_up(unsigned int staying)
{
	int chances;

	for (chances = CHANCES; chances && nr_running() > staying; chances--) {
		yield();
		cpu_relax();
	}
}

static void begin_pair(struct ozz_thread *thread, unsigned int call)
{
	struct ozz_thread *partner = ozz_other(thread);
	const struct ozz_plan *plan;

	/* Otherwise it would be luck whether the pair finds the earlier calls' work done. */
	catch_up(OZZ_THREADS);
	if (!ozz_meet_at_gate(partner, await_started + OZZ_CALL_TIMEOUT))
		return;
	first_of_pair = call;
	ozz_share_set_up();
	ozz_report_open_calls();
	plan = ozz_scheduler->load(ozz_job->plan);
	if (!plan)
		ozz_fail("QEMU refused the plan");
	ozz_plan_move(ozz_channel_at(ozz_job->plan));
	collect(partner, partner->task, awaited_call[1]);
	collect(thread, current, call);
	arm(thread, plan);
}

/* A thread of the pair returns from here when it is its turn. */
void ozz_begin_call(unsigned int call, enum ozz_role role)
{
	struct ozz_thread *thread = &ozz_test.threads[role == OZZ_ROLE_THREAD_1];

	ozz_call_result(call)->status = OZZ_CALL_UNFINISHED;
	ozz_open_call(call);
	if (role == OZZ_ROLE_ASYNC) {
		left_blocked = true;
		return;
	}
	ozz_join(thread);
	awaited_call[thread->index] = call;
	WRITE_ONCE(await_started, jiffies);
	WRITE_ONCE(awaited[thread->index], current);

	if (role == OZZ_ROLE_THREAD_1) {
		ozz_wait_at_gate(thread);
	} else if (role == OZZ_ROLE_THREAD_0) {
		begin_pair(thread, call);
	} else if (!ozz_job->plan) {
		collect(thread, current, call);
		if (thread->profile)
			arm(thread, NULL);
	}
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
	return !any_outside(TASK_NORMAL) && !(awaits_timers() && ozz_wake_up_is_due());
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
		/* It is no wake-up itself. */
		ozz_forget_timer((unsigned long)&next_look);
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

	ozz_abandon();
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

	ozz_watches_outsiders = false;
	forget_calls();
	ozz_forget_sleepers();
	ozz_follows_values = false;
	left_blocked = false;
	return any;
}

void ozz_end_script(void)
{
	int rounds;

	/* The last call may have woken one that was blocked. */
	for (rounds = CHANCES; left_blocked && rounds && !ozz_nothing_runs(); rounds--)
		catch_up(1);
	ozz_report_sleepers();
	if (ozz_job->plan)
		ozz_report_mappings();
}

/*
 * Waits for the awaited calls to block, for as long as @wanted holds. Returns
 * whether they did. The caller must be the watcher, so that changes wake it.
 */
static bool wait_for_block(bool (*wanted)(void))
{
	while (wanted() && !fatal_signal_pending(current)) {
		unsigned long waited = jiffies - READ_ONCE(await_started);
		bool asleep;

		if (waited > OZZ_CALL_TIMEOUT)
			return true;
		set_current_state(TASK_KILLABLE | TASK_NOLOAD);
		asleep = all_asleep();
		if (wanted() && (!asleep || waited < msecs_to_jiffies(ozz_job->patience_ms))) {
			schedule_timeout(asleep ? 1 : OZZ_CALL_TIMEOUT + 1 - waited);
			continue;
		}
		__set_current_state(TASK_RUNNING);
		catch_up(1);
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
	return call == first_of_pair && (ozz_job->flags & OZZ_JOB_PAIR_ONLY) &&
	       ozz_scheduler->snapshots;
}

/* Returns whether the caller still leads. */
bool ozz_end_call(unsigned int call, u64 value, u64 error)
{
	struct ozz_call_result *result = ozz_call_result(call);
	bool leads = cmpxchg(&awaited[0], current, NULL) == current;
	bool in_time = leads || READ_ONCE(awaited[1]) == current;
	bool timed_out = ozz_has_timed_out();

	if (in_time)
		ozz_trace_trim(result, ozz_job->flags & OZZ_JOB_COMPARISONS, NULL);
	if (ozz_close_call() || in_time) {
		result->value = value;
		result->error = error;
		result->status = in_time ? OZZ_CALL_FINISHED : OZZ_CALL_BLOCKED;
		result->sleep = timed_out ? OZZ_SLEEP_UNTIL_TIMEOUT : OZZ_SLEEP_NONE;
		ozz_report_outputs(call);
	}

	ozz_go_home();
	if (leads) {
		wait_for_partner();
		if (ends_job(call))
			ozz_end_job(false);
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
	if (is_awaited())
		look_at_sleepers(NULL);
}

void ozz_call_exits(void)
{
	if (!is_awaited())
		return;
	if (READ_ONCE(awaited[0]) == current)
		WRITE_ONCE(leader_died, true);
	cmpxchg(&awaited[0], current, NULL);
	cmpxchg(&awaited[1], current, NULL);
	wake_watcher();
}
