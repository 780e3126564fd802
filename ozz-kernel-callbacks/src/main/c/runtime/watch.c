// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>
#include <linux/string.h>

#include "never_reordered.h"
#include "watch.h"

#define MOST_SITES (OZZ_MAX_POINTS + OZZ_MAX_REQUESTS + OZZ_MAX_OVERRIDES)
#define SLOTS_PER_SITE 4

struct ozz_watch ozz_watches[MOST_SITES * SLOTS_PER_SITE];
unsigned int ozz_watch_mask;

static const struct ozz_request *requests;
static unsigned int actions[OZZ_THREADS];
/* For each request, the one before it at the same site, as in struct ozz_watch. */
static u16 earlier_request[OZZ_MAX_REQUESTS];

static struct ozz_watch *watch(u64 site)
{
	struct ozz_watch *slot = ozz_watch_slot(site);

	slot->site = site;
	return slot;
}

/* @plan is NULL for a lone call, and must outlive the test. */
void ozz_watch_reset(const struct ozz_plan *plan, const struct ozz_override *overrides,
		     unsigned int override_count)
{
	static const struct ozz_plan no_plan;
	const struct ozz_point *points;
	unsigned int sites, i;

	static_assert((MOST_SITES & (MOST_SITES - 1)) == 0);
	plan = plan ?: &no_plan;
	points = (const void *)(plan + 1);
	requests = (const void *)(points + plan->points);

	/* A small table is quick to clear, and to restore from a snapshot. */
	sites = max_t(unsigned int, plan->points + plan->requests + override_count, 16);
	ozz_watch_mask = roundup_pow_of_two(sites) * SLOTS_PER_SITE - 1;
	memset(ozz_watches, 0, (ozz_watch_mask + 1) * sizeof(*ozz_watches));

	for (i = 0; i < plan->points; i++)
		watch(points[i].site)->traps |= ozz_trap_bit(points[i].thread, points[i].when);
	memset(actions, 0, sizeof(actions));
	for (i = 0; i < plan->requests; i++) {
		struct ozz_watch *slot = watch(requests[i].site);

		earlier_request[i] = slot->request;
		slot->request = i + 1;
		actions[!!requests[i].thread] |= 1 << requests[i].action;
	}
	for (i = 0; i < override_count; i++)
		watch(overrides[i].site)->changes |= 1 << overrides[i].change;
}

/* Whether the plan asks this of @thread anywhere. */
bool ozz_watch_requests(int thread, enum ozz_action action)
{
	return actions[thread] & 1 << action;
}

/* Only lock code touches a lock word, also that of a lock in per-CPU data. */
static bool may_reorder(const struct ozz_access *access)
{
	return !ozz_never_reordered(access->address) ||
	       (ozz_unlocks(access->word) && ozz_is_per_cpu(access->address));
}

const struct ozz_request *ozz_find_request(const struct ozz_thread *thread,
					   const struct ozz_access *access, enum ozz_action action)
{
	unsigned int i;

	for (i = access->watch->request; i; i = earlier_request[i - 1]) {
		const struct ozz_request *request = &requests[i - 1];

		if (request->thread == thread->index && request->action == action &&
		    request->occurrence == access->occurrence)
			return may_reorder(access) ? request : NULL;
	}
	return NULL;
}
