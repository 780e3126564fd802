// SPDX-License-Identifier: GPL-2.0
/* The scheduler in the patched QEMU, which holds the points and stops vCPUs. */
#include <asm/page.h>
#include <asm/processor.h>
#include <asm/tsc.h>

#include "hypercall.h"
#include "scheduler.h"

static struct {
	struct ozz_plan plan;
	struct ozz_point points[OZZ_MAX_POINTS];
	struct ozz_request requests[OZZ_MAX_REQUESTS];
} buffer;

static const struct ozz_plan *load(u64 offset)
{
	if (ozz_hypercall(OZZ_HC_LOAD_TEST, offset, __pa_symbol(&buffer), sizeof(buffer)))
		return NULL;
	return &buffer.plan;
}

static bool due(int thread, u64 site, u32 occurrence, enum ozz_when when)
{
	long point = ozz_hypercall(OZZ_HC_REACHED, thread, site, when);

	return point > 0 && buffer.points[point - 1].cpu == thread;
}

static void suspend(void)
{
	ozz_hypercall(OZZ_HC_SUSPEND, 0, 0, 0);
	cpu_relax();
}

static void resume(int cpu)
{
	ozz_hypercall(OZZ_HC_RESUME, cpu, 0, 0);
}

static bool skip(unsigned int milliseconds)
{
	return !ozz_hypercall(OZZ_HC_SKIP_TIME, milliseconds, tsc_khz, 0);
}

static void skip_idle(bool allowed)
{
	ozz_hypercall(OZZ_HC_SKIP_IDLE_TIME, allowed ? tsc_khz : 0, 0, 0);
}

const struct ozz_scheduler ozz_qemu_scheduler = {
	.load = load,
	.due = due,
	.suspend = suspend,
	.resume = resume,
	.skip = skip,
	.skip_idle = skip_idle,
	.snapshots = true,
};
