/* SPDX-License-Identifier: GPL-2.0 */
/* What a job tells the host: coverage, profiles, and reorderings seen. */
#ifndef OZZ_RUNTIME_TRACE_H
#define OZZ_RUNTIME_TRACE_H

#include "test.h"

void ozz_trace_cover(struct task_struct *task, struct ozz_extent *extent, int cpu,
		     bool comparisons);
void ozz_trace_profile(struct ozz_thread *thread, struct ozz_extent *extent);
void ozz_trace_trim_piece(struct ozz_piece_result *piece);
void ozz_trace_log(struct ozz_extent *extent, int cpu);
u64 *ozz_trace_words(struct ozz_extent *extent, u64 words);
void ozz_trace_trim(struct ozz_call_result *call, bool comparisons, struct task_struct *sleeper);
bool ozz_trace_has_room(void);
void ozz_trace_reordering(const struct ozz_reordering *reordering);

static inline void ozz_trace_event(struct ozz_thread *thread, u64 word, unsigned long address,
				   unsigned long size)
{
	u64 *log = thread->profile;
	u64 count;

	if (!log)
		return;
	if (unlikely(log[0] == thread->profile_capacity)) {
		/* A lone call is armed only for its log, so the rest of it can run at full speed. */
		if (!ozz_test.paired && thread == ozz_test.running)
			ozz_test.budget = min(ozz_test.budget, 2L);
		return;
	}
	count = log[0];
	log[2 * count + 1] = word;
	log[2 * count + 2] = min(size, 0xffffUL) << 48 | (address & GENMASK_ULL(47, 0));
	log[0] = count + 1;
}

/* One thread makes all the lone calls, but they would not share its task in a test. */
static __always_inline void ozz_trace_lone_access(struct ozz_thread *thread, u64 word,
						  unsigned long address, unsigned long size)
{
	bool private = ozz_on_stack(thread, address) ||
		       address - (unsigned long)thread->task < sizeof(*thread->task);

	ozz_trace_event(thread, word, address, private ? 0 : size);
}

/* A barrier that no site of the kernel's stands for. */
static inline void ozz_trace_barrier(struct ozz_thread *thread, enum ozz_order order)
{
	ozz_trace_event(thread, ozz_reword(0, OZZ_KIND_BARRIER, order), 0, 0);
}

#endif
