// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/export.h>
#include <linux/jiffies.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "channel.h"
#include "clock.h"
#include "hypercall.h"
#include "jobs.h"
#include "scheduler.h"
#include "trace.h"

#define JOB_TIMEOUT (10 * HZ)
#define EXIT_TIMEOUT HZ
#define BOOT_STEPS 12
#define SECONDS_MOVED 100000

enum level {
	BOOTED,
	SET_UP
};

const struct ozz_job *ozz_job;

/* Each of KCOV's comparison hooks is called only while this is set. */
bool ozz_comparing __read_mostly;
EXPORT_SYMBOL(ozz_comparing);

bool ozz_skip_stacks = true;
bool ozz_logs_own_stack __read_mostly;

static unsigned long job_started, job_ended;
/* As @job_started, but by a clock that counts skipped time too. */
static unsigned long job_born;
/* The process of the last job has blocked calls, and has yet to die. */
static bool dying;

struct ozz_result *ozz_job_result(void)
{
	return ozz_channel_at(ozz_job->result);
}

struct ozz_call_result *ozz_call_result(unsigned int call)
{
	return (struct ozz_call_result *)(ozz_job_result() + 1) + call;
}

/* The program lies behind its script's order and assumed slots. */
const struct ozz_call *ozz_call_of_job(unsigned int call)
{
	const struct ozz_script *script = ozz_channel_at(ozz_job->script);
	const ozz_word *program = (ozz_word *)(script + 1) + script->calls + 2 * script->assumed;
	const ozz_word *offsets = (ozz_word *)((struct ozz_program *)program + 1);

	return (struct ozz_call *)(program + offsets[call]);
}

/* The job to run next, or NULL if the batch is over. */
static const struct ozz_job *upcoming(void)
{
	const struct ozz_job *jobs = ozz_channel_at(OZZ_JOBS_OFFSET);

	if (ozz_channel->started >= ozz_channel->jobs || !ozz_trace_has_room())
		return NULL;
	return &jobs[ozz_channel->started];
}

static bool upcoming_shares_set_up(void)
{
	const struct ozz_job *job = upcoming();

	return job && (job->flags & OZZ_JOB_SAME_SET_UP);
}

static void take(const struct ozz_job *job)
{
	ozz_job = job;
	ozz_skip_stacks = !(job->flags & OZZ_JOB_STACKS);
	ozz_comparing = job->flags & OZZ_JOB_COMPARISONS;
	ozz_logs_own_stack = job->flags & OZZ_JOB_OWN_STACK;
	ozz_scheduler->skip_idle(true);
	job_started = ozz_ticks();
	job_born = jiffies;
	WRITE_ONCE(ozz_channel->state, OZZ_STATE_BUSY);
	smp_store_release(&ozz_channel->started, ozz_channel->started + 1);
}

static long checkpoint(enum level level)
{
	return ozz_hypercall(OZZ_HC_CHECKPOINT, level, 0, 0);
}

/* Returns only if there is no such snapshot. */
static void rewind(enum level level)
{
	ozz_hypercall(OZZ_HC_REWIND, level, 0, 0);
}

static void move_clocks(void)
{
	struct timespec64 now;

	ktime_get_real_ts64(&now);
	now.tv_sec += SECONDS_MOVED;
	do_settimeofday64(&now);
	schedule_timeout_idle(1);
}

/* Or each job that skips time would do the work that the boot has put off. */
static void finish_booting(void)
{
	int i;

	for (i = 0; i < BOOT_STEPS; i++) {
		ozz_skip(HZ / 4);
		ozz_catch_up(1);
	}
	/* Wakes just after a tick. */
	msleep(50);
}

/* Waits for a job, copies out its script, and returns its flags. */
long ozz_next_job(void __user *script)
{
	if (ozz_scheduler->snapshots) {
		finish_booting();
		if (checkpoint(BOOTED) == OZZ_HYPERCALL_REFUSED)
			ozz_fail("QEMU refused the snapshot");
	}
	while (!upcoming()) {
		ozz_channel_wait();
		if (ozz_scheduler->snapshots)
			rewind(BOOTED);
	}
	if (upcoming()->flags & OZZ_JOB_LATER)
		move_clocks();
	take(upcoming());
	if (copy_to_user(script, ozz_channel_at(ozz_job->script), ozz_job->script_bytes))
		ozz_fail("the script cannot be copied to the executor");
	return ozz_job->flags;
}

/*
 * The calls before the pair have run. The jobs that follow with the same set-up
 * each return from here once more, so the caller must look at ozz_job afresh.
 */
void ozz_share_set_up(void)
{
	if (!ozz_scheduler->snapshots || checkpoint(SET_UP) != 1)
		return;
	take(upcoming());
	ozz_job_result()->resumed = true;
}

void ozz_end_job(bool left_blocked)
{
	ozz_job = NULL;
	job_ended = jiffies;
	dying = left_blocked;
	if (!ozz_scheduler->snapshots)
		return;
	/* Wait first: the next batch needs a rewind anyway, and may share this set-up. */
	if (!upcoming())
		ozz_channel_wait();
	if (upcoming_shares_set_up())
		rewind(SET_UP);
	rewind(BOOTED);
	ozz_fail("the executor died before its snapshot");
}

unsigned long ozz_job_age(void)
{
	return jiffies - job_born;
}

bool ozz_job_overdue(void)
{
	if (dying && time_after(jiffies, job_ended + EXIT_TIMEOUT))
		ozz_channel_announce(OZZ_STATE_UNUSABLE);
	/* A recording has a time limit of its own. */
	return ozz_job && !ozz_job_result()->stops.words &&
	       time_after(ozz_ticks(), job_started + JOB_TIMEOUT);
}
