// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/signal.h>

#include "awaiting.h"
#include "clock.h"
#include "deferral.h"
#include "jobs.h"
#include "pieces.h"
#include "queued.h"

#define DEVICE_TICKS 2

static bool script_has_ended;

/*
 * A task that has been woken from the other CPU is on no run queue yet, so this asks the table.
 * A piece that has begun over there gets no further unless this CPU pauses.
 */
static bool is_work_ready(void)
{
	return ozz_ticks_to_wait(OZZ_NONE, ~(OZZ_TIMED_KINDS | BIT(OZZ_THREAD_TASK_WORK))) ||
	       ozz_any_piece_runs();
}

static void await_ready_work(void)
{
	int chances;

	for (chances = 0; chances < OZZ_CHANCES && is_work_ready(); chances++) {
		yield();
		cpu_relax();
	}
	if (chances)
		ozz_catch_up(1);
}

static void pass_time(unsigned long ticks)
{
	ozz_skip(ticks);
	/* A grace period needs this even if no other task can run. */
	yield();
	cpu_relax();
	ozz_catch_up(1);
}

static bool is_hurried(void)
{
	return !ozz_job || ozz_job->plan ||
	       (ozz_job->flags & (OZZ_JOB_HURRIED | OZZ_JOB_KEEP_PROCESS));
}

/* Only a profile is worth real time. */
static bool awaits_timed_work(void)
{
	return !is_hurried() && ((ozz_job->flags & OZZ_JOB_PROFILE) || ozz_can_skip());
}

static void await_timed_work(unsigned long kinds, long horizon)
{
	unsigned long deadline = jiffies + horizon + OZZ_CALLBACK_TIME;
	unsigned long ticks;

	while ((ticks = ozz_ticks_to_wait(OZZ_NONE, kinds)) &&
	       time_before(jiffies + ticks, deadline) && !fatal_signal_pending(current) &&
	       awaits_timed_work())
		pass_time(ticks);
	if (awaits_timed_work() && ozz_any_piece_runs())
		await_ready_work();
}

/* The job must not come near the age at which the kernel reports a task as hung. */
static long prompt_horizon(void)
{
	long age = ozz_job_age();

	return age < OZZ_FARTHEST_TIMER && ozz_can_skip() ? OZZ_FARTHEST_TIMER + HZ :
							    OZZ_CALL_TIMEOUT;
}

void ozz_await_work_of_call(void)
{
	unsigned long end = jiffies + DEVICE_TICKS;

	if (!script_has_ended || !is_hurried())
		await_ready_work();
	while (ozz_has_device() && !ozz_job->plan && (ozz_job->flags & OZZ_JOB_PROFILE) &&
	       time_before(jiffies, end))
		pass_time(1);
	if (ozz_job->flags & OZZ_JOB_PROMPT_TIMERS)
		await_timed_work(BIT(OZZ_THREAD_TIMER), prompt_horizon());
}

/* Closing the files would cancel the timers. */
void ozz_await_work_of_script(void)
{
	script_has_ended = true;
	await_timed_work(BIT(OZZ_THREAD_TIMER), OZZ_CALL_TIMEOUT);
	ozz_job_result()->missed_timer = ozz_missed_timer();
}

void ozz_await_work_of_job(void)
{
	await_timed_work(OZZ_TIMED_KINDS, OZZ_CALL_TIMEOUT);
	script_has_ended = false;
}
