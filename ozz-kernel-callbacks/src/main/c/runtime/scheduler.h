/* SPDX-License-Identifier: GPL-2.0 */
/* The two schedulers: who holds the points, and how a CPU waits. */
#ifndef OZZ_RUNTIME_SCHEDULER_H
#define OZZ_RUNTIME_SCHEDULER_H

#include "ozz_plan.h"
#include <linux/types.h>

struct ozz_scheduler {
	/* Fetches the plan at @offset of the channel; NULL if it is refused. */
	const struct ozz_plan *(*load)(u64 offset);
	/* Called at each run of a site that a point names: is a switch due now? */
	bool (*due)(int thread, u64 site, u32 occurrence, enum ozz_when when);
	/* Lets the other CPU run. May return early. Interrupts are off. */
	void (*suspend)(void);
	void (*resume)(int cpu);
	/* Lets guest time pass at once, and returns whether it could. */
	bool (*skip)(unsigned int milliseconds);
	/* Says whether guest time may pass at once while both CPUs are idle. */
	void (*skip_idle)(bool allowed);
	/* Whether jobs start from a snapshot, through hypercall.h. */
	bool snapshots;
};

extern const struct ozz_scheduler ozz_guest_scheduler, ozz_qemu_scheduler;
extern const struct ozz_scheduler *ozz_scheduler;

#endif
