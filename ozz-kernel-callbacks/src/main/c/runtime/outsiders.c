// SPDX-License-Identifier: GPL-2.0
/* A program starts with the routine "ozzwatch", and ends with "ozzfound". */
#include <linux/delay.h>
#include <linux/init.h>
#include <linux/preempt.h>
#include <linux/string.h>

#include "jobs.h"
#include "outsiders.h"
#include "routines.h"
#include "trace.h"

#define SLOTS 32768
/* A set that is nearly full takes no more sites. */
#define LONGEST_SEARCH 32
/* For the work and the RCU callbacks that the calls have queued. */
#define SETTLE_MS 50

bool ozz_watches_outsiders;

static u64 words[SLOTS];

/* Context: Any. A race may lose a site, which only leaves it unreported. */
void ozz_note_outsider(u64 word)
{
	unsigned int i;

	if (in_task() && !(current->flags & PF_KTHREAD))
		return;
	for (i = 0; i < LONGEST_SEARCH; i++) {
		u64 *slot = &words[(ozz_site_of(word) + i) % SLOTS];

		if (!*slot || *slot == word) {
			*slot = word;
			return;
		}
	}
}

static long watch(long unused, long unused_too, long unused_three)
{
	memset(words, 0, sizeof(words));
	ozz_test.budget = LONG_MAX;
	ozz_test.result = ozz_job_result();
	ozz_watches_outsiders = ozz_armed = true;
	return 0;
}

/* Gives the sites as the profile of @call, which is this very call. */
static long watched(long call, long unused, long unused_too)
{
	struct ozz_thread *thread = &ozz_test.threads[0];
	unsigned int i;

	if ((unsigned long)call >= OZZ_MAX_CALLS)
		return -EINVAL;
	msleep(SETTLE_MS);
	ozz_watches_outsiders = ozz_armed = false;
	ozz_trace_profile(thread, &ozz_call_result(call)->profile);
	for (i = 0; i < SLOTS; i++) {
		if (words[i])
			ozz_trace_event(thread, words[i], 0, 0);
	}
	return 0;
}

static int __init register_routines(void)
{
	return ozz_register_routine("ozzwatch", watch) ?: ozz_register_routine("ozzfound", watched);
}
late_initcall(register_routines);
