// SPDX-License-Identifier: GPL-2.0
/*
 * KCOV and the profile write straight into the channel. The host sorts the
 * data out far faster than an emulated CPU could, and it survives a crash.
 */
#include <linux/kcov.h>

#include "channel.h"
#include "trace.h"

#define COMPARISON_WORDS 4
#define WORDS_AFTER_SLEEP 4096

static_assert(OZZ_LANES_OFFSET + OZZ_THREADS * (OZZ_COVERAGE_LANE_BYTES + OZZ_PROFILE_LANE_BYTES) ==
	      OZZ_CHANNEL_BYTES);

static bool is_profile_lane(int lane)
{
	return lane >= OZZ_THREADS;
}

static u64 lane_bytes(int lane)
{
	return is_profile_lane(lane) ? OZZ_PROFILE_LANE_BYTES : OZZ_COVERAGE_LANE_BYTES;
}

static u64 lane_offset(int lane)
{
	return lane ? lane_offset(lane - 1) + lane_bytes(lane - 1) : OZZ_LANES_OFFSET;
}

/* Whether the next job can expect that no call's share of a lane is cut. */
bool ozz_trace_has_room(void)
{
	int lane;

	for (lane = 0; lane < 2 * OZZ_THREADS; lane++) {
		if (ozz_channel->lane_used[lane] > lane_bytes(lane) / 4)
			return false;
	}
	return true;
}

/* Returns NULL, and leaves @extent without words, when the lane is full. */
static u64 *reserve(struct ozz_extent *extent, int lane, u64 wanted_bytes)
{
	ozz_word *used = &ozz_channel->lane_used[lane];
	u64 bytes = min(wanted_bytes, (lane_bytes(lane) - *used) / 2);
	u64 *area;

	extent->offset = lane_offset(lane) + *used;
	if (bytes < min_t(u64, wanted_bytes, PAGE_SIZE))
		return NULL;
	extent->words = bytes / sizeof(u64);
	*used += extent->words * sizeof(u64);
	area = ozz_channel_at(extent->offset);
	area[0] = 0;
	return area;
}

/* Gives back all but @spare unused words, unless a later call has taken more. */
static void trim(struct ozz_extent *extent, unsigned int entry_words, unsigned int spare)
{
	u64 end = extent->offset + extent->words * sizeof(u64);
	const u64 *area = ozz_channel_at(extent->offset);
	/* One entry stays free, or the host would take the log for cut. */
	u64 kept = min(extent->words, 1 + (area[0] + 1) * entry_words + spare);
	int lane;

	for (lane = 0; extent->words && lane < 2 * OZZ_THREADS; lane++) {
		ozz_word *used = &ozz_channel->lane_used[lane];

		if (*used && lane_offset(lane) + *used == end) {
			*used -= (extent->words - kept) * sizeof(u64);
			extent->words = kept;
		}
	}
}

/* Does what KCOV_ENABLE would, without a descriptor and a mapping to inherit. */
void ozz_trace_cover(struct task_struct *task, struct ozz_extent *extent, int cpu, bool comparisons)
{
	task->kcov_area = reserve(extent, cpu, OZZ_COVERAGE_BYTES);
	if (!task->kcov_area)
		return;
	task->kcov_size = extent->words;
	barrier();
	WRITE_ONCE(task->kcov_mode, comparisons ? KCOV_MODE_TRACE_CMP : KCOV_MODE_TRACE_PC);
}

void ozz_trace_profile(struct ozz_thread *thread, struct ozz_extent *extent)
{
	thread->profile = reserve(extent, OZZ_THREADS + thread->index, OZZ_PROFILE_BYTES);
	thread->profile_capacity = (extent->words - 1) / 2;
}

/* An empty log that is as large as @cpu's lane for profiles allows. */
void ozz_trace_log(struct ozz_extent *extent, int cpu)
{
	reserve(extent, OZZ_THREADS + cpu, OZZ_PROFILE_LANE_BYTES);
}

/* Returns room for exactly @words, or NULL if the lane is too full. */
u64 *ozz_trace_words(struct ozz_extent *extent, u64 words)
{
	/* With the count, and one word that stays free. */
	u64 *area = reserve(extent, get_cpu(), (words + 2) * sizeof(u64));

	put_cpu();
	if (!area || extent->words < words + 2)
		return NULL;
	area[0] = words;
	return area + 1;
}

/**
 * ozz_trace_trim() - Let later calls use what this one has not.
 * @call: Its thread logs no more events.
 * @comparisons: What KCOV was asked for.
 * @sleeper: If the call has not returned, its task, which may yet cover more.
 */
void ozz_trace_trim(struct ozz_call_result *call, bool comparisons, struct task_struct *sleeper)
{
	trim(&call->coverage, comparisons ? COMPARISON_WORDS : 1, sleeper ? WORDS_AFTER_SLEEP : 0);
	trim(&call->profile, 2, 0);
	if (sleeper && call->coverage.words)
		sleeper->kcov_size = call->coverage.words;
}

void ozz_trace_trim_piece(struct ozz_piece_result *piece)
{
	trim(&piece->coverage, 1, 0);
	trim(&piece->profile, 2, 0);
}

/* Keeps the first sight of each reordered access. */
void ozz_trace_reordering(const struct ozz_reordering *reordering)
{
	struct ozz_result *result = ozz_test.result;
	unsigned int i;

	for (i = 0; i < result->observed; i++) {
		const struct ozz_reordering *known = &result->reorderings[i];

		if (known->thread == reordering->thread && known->site == reordering->site &&
		    known->occurrence == reordering->occurrence)
			return;
	}
	if (result->observed < OZZ_MAX_OBSERVED)
		result->reorderings[result->observed++] = *reordering;
}
