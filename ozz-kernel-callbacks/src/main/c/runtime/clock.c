// SPDX-License-Identifier: GPL-2.0
#include <linux/init.h>
#include <linux/sched.h>
#include <linux/sched/stat.h>
#include <asm/msr.h>
#include <asm/tsc.h>
#include <asm/x86_init.h>

#include "clock.h"
#include "scheduler.h"

#define MOST_SPINS 200
#define CALIBRATIONS 100
#define USUAL_TSC_KHZ 3000000
/* Descriptions give their timeouts for real hardware. */
#define EMULATION_SLOWDOWN 3
/* Well within what the host waits for a job. */
#define MOST_ALLOWED_MS 15000UL
#define LONGEST_STEP 2UL

static atomic_long_t skipped;

/* The extra time of the latest call that has any. It counts against no limit. */
static struct task_struct *allowed_task;
static unsigned long allowed_since, allowed_ticks;

/* A busy host spoils most tries, and without a TSC the guest has only its ticks for a clock. */
static unsigned long calibrate_patiently(void)
{
	unsigned long khz = 0;
	int tries;

	for (tries = 0; tries < CALIBRATIONS && !khz; tries++)
		khz = native_calibrate_cpu_early();
	return khz;
}

static int __init choose_calibration(char *unused)
{
	x86_platform.calibrate_cpu = calibrate_patiently;
	return 0;
}
early_param("ozz_calibrate", choose_calibration);

/* A clock that goes on while interrupts are off. */
u64 ozz_milliseconds(void)
{
	return rdtsc() / (tsc_khz ?: USUAL_TSC_KHZ);
}

static unsigned long allowance_used(void)
{
	return min(jiffies - READ_ONCE(allowed_since), READ_ONCE(allowed_ticks));
}

/* As jiffies, less those that were skipped or allowed. It may go back during a skip. */
unsigned long ozz_ticks(void)
{
	return jiffies - atomic_long_read(&skipped) - allowance_used();
}

/*
 * As jiffies, but it takes only a short step at each look. Jiffies leap after a test has held the
 * ticks back or the host has stalled, and a grace period or a worker gains nothing by that.
 */
unsigned long ozz_steady_ticks(void)
{
	static unsigned long last_look;
	static atomic64_t ticks;
	unsigned long now = jiffies;
	unsigned long step = now - arch_xchg(&last_look, now);

	return arch_atomic64_add_return(min(step, LONGEST_STEP), &ticks);
}

/* Whether what has been on its way @since that steady tick is still worth waiting for. */
bool ozz_may_yet_come(unsigned long since)
{
	return time_before(ozz_steady_ticks(), since + OZZ_CALLBACK_TIME);
}

/* Ends that of @task, or with NULL that of any. */
void ozz_end_allowance(const struct task_struct *task)
{
	if (task && task != READ_ONCE(allowed_task))
		return;
	atomic_long_add(allowance_used(), &skipped);
	WRITE_ONCE(allowed_ticks, 0);
}

void ozz_allow_time(unsigned long milliseconds)
{
	if (!milliseconds)
		return;
	ozz_end_allowance(NULL);
	WRITE_ONCE(allowed_task, current);
	WRITE_ONCE(allowed_since, jiffies);
	WRITE_ONCE(allowed_ticks,
		   msecs_to_jiffies(min(milliseconds * EMULATION_SLOWDOWN, MOST_ALLOWED_MS)));
}

bool ozz_is_in_allowance(void)
{
	return allowance_used() < READ_ONCE(allowed_ticks);
}

bool ozz_can_skip(void)
{
	return tsc_khz && ozz_scheduler->skip(0);
}

/* The kernel sees that time pass as any other. Its watchdogs must get to run every second. */
void ozz_skip(unsigned long wanted)
{
	unsigned long ticks = min_t(unsigned long, wanted, HZ);
	unsigned long end = jiffies + ticks;
	int spins;

	if (!ozz_can_skip())
		return;
	atomic_long_add(ticks, &skipped);
	ozz_scheduler->skip(jiffies_to_msecs(ticks));
	/* The other CPU may be the one that counts the ticks. */
	for (spins = 0; spins < MOST_SPINS && time_before(jiffies, end); spins++)
		cpu_relax();
}

/* Lets the other tasks that can run do so, within bounds, until only @staying are left. */
void ozz_catch_up(unsigned int staying)
{
	int chances;

	for (chances = OZZ_CHANCES; chances && nr_running() > staying; chances--) {
		yield();
		cpu_relax();
	}
}
