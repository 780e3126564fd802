/* SPDX-License-Identifier: GPL-2.0 */
/* Lets the two threads of a test trade CPUs, as the kernel's scheduler may. */
#ifndef OZZ_RUNTIME_MIGRATION_H
#define OZZ_RUNTIME_MIGRATION_H

#include <linux/irqflags.h>
#include <linux/rcupdate.h>

#include "test.h"

/* Whether a preemptible kernel could take the CPU away here, given the interrupt @flags. */
static inline bool ozz_is_preemptible(const struct ozz_thread *thread, unsigned long flags)
{
	return !raw_irqs_disabled_flags(flags) && !preempt_count() && !rcu_preempt_depth() &&
	       !thread->srcu_depth && !thread->open_count && !thread->late.taken;
}

/* A move sleeps, which a task must not do once it has prepared a wait of its own. */
static inline bool ozz_task_may_move(struct task_struct *task)
{
	return task_is_running(task) && !task->migration_disabled;
}

/* A per-CPU instruction picks its CPU as it runs, so no move can come between. */
static inline bool ozz_may_move(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return !(access->word & OZZ_SITE_PER_CPU) &&
	       ozz_is_preemptible(thread, arch_local_save_flags()) && ozz_task_may_move(current);
}

void ozz_plan_move(const struct ozz_plan *plan);
bool ozz_move_is_due(const struct ozz_thread *thread, const struct ozz_access *access,
		     enum ozz_when when);
void ozz_leave_home(int index, int cpu);
void ozz_change_cpu(struct ozz_thread *thread);
void ozz_note_cpu(struct ozz_thread *thread);
void ozz_find_irq_stack(void);
void ozz_forget_moves(void);
void ozz_go_home(void);

#endif
