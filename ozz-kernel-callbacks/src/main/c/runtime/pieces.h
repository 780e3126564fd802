/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of the job's deferred work that are running, and their traces. */
#ifndef OZZ_RUNTIME_PIECES_H
#define OZZ_RUNTIME_PIECES_H

#include "queued.h"
#include "test.h"

#define OZZ_KERNEL_TASK (PF_KTHREAD | PF_IO_WORKER)

/* The fields of a task that say where its coverage goes. */
struct ozz_coverage_target {
	unsigned int mode, size, softirq;
	void *area;
};

struct ozz_open_piece {
	/* NULL if the entry is free. */
	struct task_struct *task;
	/* Of interrupt_context_level(). */
	int level;
	/* Greater for one that began later, and so lies inside. */
	u32 serial;
	/* Its call is OZZ_NONE once the job is over. */
	struct ozz_queued work;
	/* The job may end on the other CPU at any moment. */
	const struct ozz_job *job;
	struct ozz_piece_result *result;
	enum ozz_placement placement;
	/* The one that logs its events, if any. */
	struct ozz_thread *thread;
	/* A sleep there is none of its own. */
	bool at_gate;
	bool slept;
	bool covers;
	struct ozz_coverage_target interrupted;
};

/* Whether the kernel could as well run the calling piece on the other CPU. */
static inline bool ozz_piece_is_unbound(void)
{
	return in_task() && (current->flags & OZZ_KERNEL_TASK) && current->nr_cpus_allowed > 1;
}

struct ozz_open_piece *ozz_open_piece(const struct ozz_queued *work, struct ozz_thread *around);
void ozz_report_piece(struct ozz_open_piece *piece, enum ozz_placement placement,
		      struct ozz_thread *thread);
void ozz_close_piece(struct ozz_open_piece *piece);
struct ozz_open_piece *ozz_innermost_piece(void);
struct ozz_thread *ozz_profiled_piece(void);
bool ozz_piece_is_open(int call);
bool ozz_any_piece_runs(void);
void ozz_forget_pieces(void);

#endif
