/* SPDX-License-Identifier: GPL-2.0 */
/* The sites that the test in progress names, found by id in constant time. */
#ifndef OZZ_RUNTIME_WATCH_H
#define OZZ_RUNTIME_WATCH_H

#include "test.h"

struct ozz_watch {
	u64 site;
	u32 runs[OZZ_THREADS];
	/* 1 + the index of the site's newest request, or 0. */
	u16 request;
	/* A bit for each (thread, when) that some point names. */
	u8 traps;
	/* A bit for each enum ozz_change. */
	u8 changes;
};

extern struct ozz_watch ozz_watches[];
extern unsigned int ozz_watch_mask;

/* Returns the site's entry, or the empty one where it belongs. */
static inline struct ozz_watch *ozz_watch_slot(u64 site)
{
	unsigned int i = site & ozz_watch_mask;

	while (ozz_watches[i].site && ozz_watches[i].site != site)
		i = (i + 1) & ozz_watch_mask;
	return &ozz_watches[i];
}

static inline u8 ozz_trap_bit(int thread, enum ozz_when when)
{
	return 1 << (2 * thread + when);
}

void ozz_watch_reset(const struct ozz_plan *plan, const struct ozz_override *overrides,
		     unsigned int override_count);
bool ozz_watch_requests(int thread, enum ozz_action action);
const struct ozz_request *ozz_find_request(const struct ozz_thread *thread,
					   const struct ozz_access *access, enum ozz_action action);

/* The request to reorder @access, unless there is none or it may never be. */
static inline const struct ozz_request *ozz_request_for(const struct ozz_thread *thread,
							const struct ozz_access *access,
							enum ozz_action action)
{
	if (!access->watch || ((access->word & OZZ_SITE_PINNED) && !ozz_unlocks(access->word)))
		return NULL;
	return ozz_find_request(thread, access, action);
}

#endif
