// SPDX-License-Identifier: GPL-2.0
/* Both logs lie in the channel, so a program that crashes the kernel is recorded up to there. */
#include <linux/uaccess.h>

#include "channel.h"
#include "hypercall.h"
#include "jobs.h"
#include "recording.h"
#include "trace.h"

/* More than any one stop adds to either log. */
#define SPARE_WORDS 0x10000

static bool has_room(const struct ozz_extent *log)
{
	return *(u64 *)ozz_channel_at(log->offset) + SPARE_WORDS < log->words;
}

long ozz_log_stop(const void __user *stop, u64 words)
{
	struct ozz_result *result = ozz_job_result();
	struct ozz_stop *copy;
	u64 *stops;

	if (!result->stops.words) {
		ozz_trace_log(&result->stops, 0);
		ozz_trace_log(&result->user_memory, 1);
	}
	if (ozz_hypercall(OZZ_HC_LOG_USER_MEMORY, result->user_memory.offset,
			  result->user_memory.words, 0))
		ozz_fail("QEMU refused to log user memory");
	stops = ozz_channel_at(result->stops.offset);
	copy = (void *)(stops + 1 + stops[0]);
	if (words >= result->stops.words - 1 - stops[0] ||
	    copy_from_user(copy, stop, words * sizeof(u64)))
		return false;
	copy->logged = *(u64 *)ozz_channel_at(result->user_memory.offset);
	stops[0] += words;
	return has_room(&result->stops) && has_room(&result->user_memory);
}
