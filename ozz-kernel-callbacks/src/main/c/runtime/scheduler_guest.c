// SPDX-License-Identifier: GPL-2.0
/* The scheduler for a stock QEMU: the guest holds the points, and waits by spinning. */
#include <asm/processor.h>

#include "channel.h"
#include "scheduler.h"

static const struct ozz_plan *plan;

static const struct ozz_plan *load(u64 offset)
{
	plan = ozz_channel_at(offset);
	return plan;
}

static bool due(int thread, u64 site, u32 occurrence, enum ozz_when when)
{
	const struct ozz_point *point = (const void *)(plan + 1);
	const struct ozz_point *end = point + plan->points;

	for (; point < end; point++) {
		if (point->site == site && point->thread == thread && point->when == when &&
		    point->occurrence == occurrence && point->cpu == thread)
			return true;
	}
	return false;
}

/* Single-threaded TCG moves on to the next vCPU at a pause. */
static void suspend(void)
{
	cpu_relax();
}

static void resume(int cpu)
{
}

static bool skip(unsigned int milliseconds)
{
	return false;
}

static void skip_idle(bool allowed)
{
}

const struct ozz_scheduler ozz_guest_scheduler = {
	.load = load,
	.due = due,
	.suspend = suspend,
	.resume = resume,
	.skip = skip,
	.skip_idle = skip_idle,
};
