// SPDX-License-Identifier: GPL-2.0
/*
 * A job without a pair traces each piece into a result of its own, unless it
 * runs in the middle of a profiled call. Pieces nest, sleep, and run on both CPUs.
 */
#include <linux/kcov.h>

#include "channel.h"
#include "jobs.h"
#include "lock.h"
#include "pieces.h"
#include "trace.h"
#include "turns.h"

#define MOST_OPEN 16
#define MOST_PROFILED 6
/* The lone calls have the other lanes. */
#define LANE 1

static struct ozz_open_piece pieces[MOST_OPEN];
static struct ozz_thread profilers[MOST_PROFILED];
static int pieces_used;
static u32 last_serial;
static bool locked;

#define for_each_piece(piece) for (piece = pieces; piece < pieces + READ_ONCE(pieces_used); piece++)

static struct ozz_open_piece *innermost(bool profiled)
{
	struct ozz_open_piece *piece, *found = NULL;

	for_each_piece(piece) {
		if (READ_ONCE(piece->task) == current &&
		    (!found || piece->serial > found->serial) &&
		    (!profiled || (piece->thread && piece->placement == OZZ_PLACED_APART)))
			found = piece;
	}
	return found;
}

/* The one that the current task is in, or that an interrupt has cut into. */
struct ozz_open_piece *ozz_innermost_piece(void)
{
	return innermost(false);
}

/* The same, of those with a profile of their own. */
struct ozz_thread *ozz_profiled_piece(void)
{
	const struct ozz_open_piece *piece = innermost(true);

	return piece ? piece->thread : NULL;
}

bool ozz_piece_is_open(int call)
{
	const struct ozz_open_piece *piece;

	for_each_piece(piece) {
		if (READ_ONCE(piece->task) && piece->work.call == call)
			return true;
	}
	return false;
}

/* Whether one of this job is under way and not asleep. */
bool ozz_any_piece_runs(void)
{
	const struct ozz_open_piece *piece;

	for_each_piece(piece) {
		if (READ_ONCE(piece->task) && piece->work.call != OZZ_NONE && !piece->slept)
			return true;
	}
	return false;
}

static void report(struct ozz_open_piece *piece, enum ozz_placement placement,
		   struct ozz_thread *thread)
{
	struct ozz_result *job = ozz_channel_at(piece->job->result);

	piece->placement = placement;
	piece->thread = thread;
	if (job->piece_count >= OZZ_MAX_PIECES)
		return;
	piece->result = &job->pieces[job->piece_count];
	*piece->result = (struct ozz_piece_result){
		.piece = { piece->work.kind, piece->work.occurrence,
			   raw_smp_processor_id() && !ozz_piece_is_unbound() },
		.call = piece->work.call,
		.placement = placement,
		.thread = thread ? thread->index : OZZ_NONE,
		.first_event =
			placement == OZZ_PLACED_INSIDE ? thread->profile[0] : piece->work.position,
		.end_event = INT_MAX,
	};
	job->piece_count++;
}

static void name(struct ozz_open_piece *piece)
{
	if (piece->result && (piece->job->flags & OZZ_JOB_PROFILE))
		ozz_name_queued(&piece->work, piece->result->piece.name);
}

/* Gives the piece a result, unless the job has too many. */
void ozz_report_piece(struct ozz_open_piece *piece, enum ozz_placement placement,
		      struct ozz_thread *thread)
{
	unsigned long flags = ozz_lock(&locked);

	/* The job that opened it may only have shared its set-up with this one. */
	piece->job = ozz_job;
	report(piece, placement, thread);
	ozz_unlock(&locked, flags);
	name(piece);
}

/* KCOV sees softirqs if it is told to, and never interrupts. */
static void cover(struct ozz_open_piece *piece)
{
	piece->covers = true;
	piece->interrupted =
		(struct ozz_coverage_target){ current->kcov_mode, current->kcov_size,
					      current->kcov_softirq, current->kcov_area };
	WRITE_ONCE(current->kcov_mode, KCOV_MODE_DISABLED);
	current->kcov_softirq = in_serving_softirq();
	ozz_trace_cover(current, &piece->result->coverage, LANE, false);
}

static void stop_covering(struct ozz_open_piece *piece)
{
	current->kcov_size = piece->interrupted.size;
	current->kcov_softirq = piece->interrupted.softirq;
	current->kcov_area = piece->interrupted.area;
	WRITE_ONCE(current->kcov_mode, piece->interrupted.mode);
}

static void profile(struct ozz_open_piece *piece)
{
	struct ozz_thread *thread = profilers;

	while (thread < profilers + MOST_PROFILED && thread->task)
		thread++;
	if (thread == profilers + MOST_PROFILED)
		return;
	ozz_join(thread, LANE);
	ozz_trace_profile(thread, &piece->result->profile);
	piece->thread = thread;
	ozz_add_outside_interest(1);
}

/* Context: Locked, on the piece's own task. */
static void trace(struct ozz_open_piece *piece)
{
	bool covered = in_task() && current->kcov_mode == KCOV_MODE_TRACE_PC;

	if (!piece->result || piece->job->plan)
		return;
	if ((piece->job->flags & OZZ_JOB_COVERAGE) && !in_hardirq() && !covered)
		cover(piece);
	if ((piece->job->flags & OZZ_JOB_PROFILE) && piece->placement == OZZ_PLACED_APART)
		profile(piece);
}

static bool is_traced(const struct ozz_open_piece *piece)
{
	return !piece->work.ends_sleep && !piece->job->plan &&
	       (piece->job->flags & (OZZ_JOB_PROFILE | OZZ_JOB_COVERAGE));
}

/**
 * ozz_open_piece() - Take note that the caller is about to run @work.
 * @around: The thread of a call or a test that it runs in the middle of, if any.
 *
 * Return: NULL if too many are open.
 */
struct ozz_open_piece *ozz_open_piece(const struct ozz_queued *work, struct ozz_thread *around)
{
	unsigned long flags = ozz_lock(&locked);
	const struct ozz_job *job = READ_ONCE(ozz_job);
	struct ozz_open_piece *piece = pieces;

	while (piece < pieces + MOST_OPEN && piece->task)
		piece++;
	if (piece == pieces + MOST_OPEN || !job) {
		ozz_unlock(&locked, flags);
		return NULL;
	}
	*piece = (struct ozz_open_piece){ current, interrupt_context_level(), ++last_serial, *work,
					  job };
	WRITE_ONCE(pieces_used, max_t(int, pieces_used, piece - pieces + 1));
	if (around && around->profile)
		report(piece, OZZ_PLACED_INSIDE, around);
	else if (is_traced(piece))
		report(piece, OZZ_PLACED_APART, NULL);
	ozz_unlock(&locked, flags);

	name(piece);
	flags = ozz_lock(&locked);
	trace(piece);
	ozz_unlock(&locked, flags);
	return piece;
}

void ozz_close_piece(struct ozz_open_piece *piece)
{
	unsigned long flags = ozz_lock(&locked);
	struct ozz_thread *thread = piece->thread;

	if (piece->covers)
		stop_covering(piece);
	if (piece->result && piece->placement == OZZ_PLACED_INSIDE && thread->profile)
		piece->result->end_event = thread->profile[0];
	if (piece->result)
		ozz_trace_trim_piece(piece->result);
	if (thread && piece->placement == OZZ_PLACED_APART) {
		thread->task = NULL;
		ozz_add_outside_interest(-1);
	}
	WRITE_ONCE(piece->task, NULL);
	ozz_unlock(&locked, flags);
}

/* The job is over, so those that still run must write no more to the channel. */
void ozz_forget_pieces(void)
{
	unsigned long flags = ozz_lock(&locked);
	struct ozz_open_piece *piece;

	for_each_piece(piece) {
		if (!piece->task)
			continue;
		if (piece->covers)
			piece->task->kcov_size = piece->interrupted.size = 0;
		if (piece->thread && piece->placement == OZZ_PLACED_APART)
			piece->thread->profile = NULL;
		piece->result = NULL;
		piece->work.call = piece->work.thread = OZZ_NONE;
	}
	ozz_unlock(&locked, flags);
}
