// SPDX-License-Identifier: GPL-2.0
#include "arming.h"
#include "channel.h"
#include "jobs.h"
#include "migration.h"
#include "scheduler.h"
#include "sleepers.h"
#include "trace.h"
#include "turns.h"
#include "watch.h"

static void collect(struct ozz_thread *thread, unsigned int call)
{
	struct ozz_call_result *result = ozz_call_result(call);

	result->status = OZZ_CALL_UNFINISHED;
	if (ozz_job->flags & OZZ_JOB_PROFILE)
		ozz_trace_profile(thread, &result->profile);
	if (ozz_job->flags & (OZZ_JOB_COVERAGE | OZZ_JOB_COMPARISONS))
		ozz_trace_cover(thread->task, &result->coverage, thread->index,
				ozz_job->flags & OZZ_JOB_COMPARISONS);
}

static void collect_piece(struct ozz_thread *thread, struct ozz_open_piece *piece)
{
	if (!(ozz_job->flags & OZZ_JOB_PROFILE))
		return;
	ozz_report_piece(piece, OZZ_PLACED_AS_THREAD, thread);
	if (piece->result)
		ozz_trace_profile(thread, &piece->result->profile);
}

static void arm(struct ozz_thread *thread, const struct ozz_plan *plan)
{
	int i;

	ozz_watch_reset(plan, ozz_channel_at(ozz_job->overrides), ozz_job->override_count);
	ozz_follows_values = plan && thread->profile;
	for (i = 0; i < OZZ_THREADS; i++) {
		ozz_test.threads[i].reads_old = ozz_watch_requests(i, OZZ_ACTION_READ_OLD_VALUE);
		ozz_follows_values |= ozz_test.threads[i].reads_old ||
				      ozz_watch_requests(i, OZZ_ACTION_READ_LATE);
	}
	ozz_test.result = ozz_job_result();
	ozz_start(thread, plan);
}

void ozz_arm_lone_call(unsigned int call)
{
	struct ozz_thread *thread = &ozz_test.threads[0];

	ozz_join(thread, 0);
	if (ozz_job->plan)
		return;
	collect(thread, call);
	if (thread->profile)
		arm(thread, NULL);
}

/**
 * ozz_arm_pair() - Start the test. The tests that share this set-up all go on from here.
 * @thread: The caller's. The other one is parked.
 * @pieces: NULL for a thread that is its call itself.
 */
void ozz_arm_pair(struct ozz_thread *thread, const unsigned int calls[OZZ_THREADS],
		  struct ozz_open_piece *const pieces[OZZ_THREADS])
{
	const struct ozz_plan *plan;
	int i;

	ozz_share_set_up();
	ozz_report_open_calls();
	plan = ozz_scheduler->load(ozz_job->plan);
	if (!plan)
		ozz_fail("QEMU refused the plan");
	ozz_plan_move(ozz_channel_at(ozz_job->plan));
	for (i = 0; i < OZZ_THREADS; i++) {
		if (pieces[i])
			collect_piece(&ozz_test.threads[i], pieces[i]);
		else
			collect(&ozz_test.threads[i], calls[i]);
	}
	arm(thread, plan);
}
