// SPDX-License-Identifier: GPL-2.0
/*
 * A point that names the other CPU is a move. The thread that it belongs to
 * starts the test. At the point the two trade CPUs, so the second finds the
 * per-CPU data that the first has just picked. turns.c does the hand-over.
 */
#include <linux/cpumask.h>
#include <asm/stacktrace.h>

#include "migration.h"

/* The tasks that have left their own CPU, by thread. */
static struct task_struct *away[OZZ_THREADS];
static unsigned long irq_stacks[OZZ_THREADS];

/* @plan must be the host's own copy: QEMU keeps the occurrences to itself. */
void ozz_plan_move(const struct ozz_plan *plan)
{
	const struct ozz_point *points = (const void *)(plan + 1);
	unsigned int i;

	ozz_test.move = NULL;
	ozz_test.moved = false;
	for (i = 0; i < plan->points; i++) {
		if (points[i].cpu != points[i].thread)
			ozz_test.move = &points[i];
	}
}

bool ozz_move_is_due(const struct ozz_thread *thread, const struct ozz_access *access,
		     enum ozz_when when)
{
	const struct ozz_point *move = ozz_test.move;

	return move && move->thread == thread->index && move->site == ozz_site_of(access->word) &&
	       move->occurrence == access->occurrence && move->when == when &&
	       ozz_may_move(thread, access);
}

void ozz_leave_home(int index, int cpu)
{
	if (cpu == raw_smp_processor_id())
		return;
	away[index] = current;
	set_cpus_allowed_ptr(current, cpumask_of(cpu));
}

/* Context: Paused, and may sleep. */
void ozz_change_cpu(struct ozz_thread *thread)
{
	ozz_leave_home(thread->index, !thread->cpu);
	ozz_note_cpu(thread);
	smp_store_release(&thread->moving, false);
}

void ozz_note_cpu(struct ozz_thread *thread)
{
	thread->cpu = raw_smp_processor_id();
	thread->irq_stack = irq_stacks[thread->cpu];
}

/* Context: An interrupt. Where the kernel keeps this address depends on its version. */
void ozz_find_irq_stack(void)
{
	unsigned int cpu = raw_smp_processor_id();
	struct stack_info stack;
	unsigned long visited = 0;

	if (unlikely(cpu < OZZ_THREADS && !irq_stacks[cpu]) &&
	    !get_stack_info(__builtin_frame_address(0), current, &stack, &visited) &&
	    stack.type == STACK_TYPE_IRQ)
		irq_stacks[cpu] = (unsigned long)stack.begin;
}

/* Their process may be gone. */
void ozz_forget_moves(void)
{
	memset(away, 0, sizeof(away));
}

/* The executor counts on its threads' CPUs for the calls that follow. */
void ozz_go_home(void)
{
	int i;

	for (i = 0; i < OZZ_THREADS; i++) {
		if (away[i] == current) {
			away[i] = NULL;
			set_cpus_allowed_ptr(current, cpumask_of(i));
		}
	}
}
