// SPDX-License-Identifier: GPL-2.0
/*
 * The hooks only watch: the kernel queues and runs all work itself. What a
 * piece queues belongs to the call that caused that piece.
 */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/netdevice.h>
#include <linux/sched/task_stack.h>
#include <linux/workqueue.h>

#include "callbacks.h"
#include "channel.h"
#include "clock.h"
#include "deferral.h"
#include "hook_declarations.h"
#include "jobs.h"
#include "meeting.h"
#include "never_reordered.h"
#include "sleepers.h"
#include "turns.h"

/* These only run other kinds of work, which have hooks of their own. */
#define CARRIER_SOFTIRQS                                                                     \
	(BIT(HI_SOFTIRQ) | BIT(TIMER_SOFTIRQ) | BIT(NET_RX_SOFTIRQ) | BIT(TASKLET_SOFTIRQ) | \
	 BIT(SCHED_SOFTIRQ) | BIT(HRTIMER_SOFTIRQ) | BIT(RCU_SOFTIRQ))
/* The timer, the second PIC and the doorbell. */
#define MACHINE_IRQS (BIT(0) | BIT(2) | BIT(OZZ_SERIAL_IRQ))

bool ozz_always = true;

static unsigned long softirq_functions[NR_SOFTIRQS];
static bool has_device;
/* Nothing tells what made a device interrupt, so it is taken to be this. */
static int latest_call = OZZ_NONE;

/* Fills in the call and the depth, and returns whether the caller works for the job. */
static bool find_cause(struct ozz_queued *work)
{
	const struct ozz_open_piece *piece;

	if (!READ_ONCE(ozz_job) || in_nmi())
		return false;
	piece = ozz_innermost_piece();
	if (piece && piece->level == interrupt_context_level()) {
		work->call = piece->work.call;
		work->depth = piece->work.depth + 1;
	} else {
		work->call = in_task() ? ozz_own_call() : OZZ_NONE;
	}
	return work->call != OZZ_NONE;
}

static bool number_and_claim(struct ozz_queued *work)
{
	const struct ozz_thread *call = &ozz_test.threads[0];
	struct ozz_thread *thread;

	if (!ozz_number_queued(work))
		return false;
	work->thread = OZZ_NONE;
	work->position = call->task == current && call->profile && !ozz_interrupt_depth() ?
				 call->profile[0] :
				 OZZ_NONE;
	thread = ozz_enter();
	ozz_claim_queued(work);
	if (thread)
		ozz_leave(thread);
	return true;
}

static void queue_in(enum ozz_thread_kind kind, unsigned long object, unsigned long function,
		     long ticks)
{
	struct ozz_queued work = {
		.object = object,
		.function = function,
		.kind = kind,
		.due = jiffies + ticks,
		.since = ozz_steady_ticks(),
		.ends_sleep = kind == OZZ_THREAD_TIMER && object_is_on_stack((void *)object),
	};

	if (find_cause(&work) && number_and_claim(&work))
		ozz_add_queued(&work);
}

static void queue(enum ozz_thread_kind kind, unsigned long object, const void *function)
{
	queue_in(kind, object, (unsigned long)function, 0);
}

void ozz_work_queued(unsigned long first, unsigned long work, unsigned long third)
{
	queue(OZZ_THREAD_WORK, work, ((struct work_struct *)work)->func);
}

void ozz_timer_queued(unsigned long base, unsigned long address, unsigned long third)
{
	const struct timer_list *timer = (struct timer_list *)address;

	if (!ozz_is_on_stack_of_call(address))
		queue_in(OZZ_THREAD_TIMER, address, (unsigned long)timer->function,
			 timer->expires - jiffies);
}

void ozz_hrtimer_queued(unsigned long address, unsigned long clock, unsigned long third)
{
	struct hrtimer *timer = (struct hrtimer *)address;
	struct ozz_thread *thread;
	long ticks;

	/* The tick and the scheduler keep their timers in per-CPU data. */
	if (!READ_ONCE(ozz_job) || ozz_is_per_cpu(address) || ozz_is_on_stack_of_call(address))
		return;
	thread = ozz_enter();
	ticks = ozz_ticks_left(timer, (void *)clock);
	if (thread)
		ozz_leave(thread);
	queue_in(OZZ_THREAD_TIMER, address, (unsigned long)timer->function, ticks);
}

void ozz_timer_unqueued(unsigned long timer, unsigned long second, unsigned long third)
{
	ozz_mark_unqueued(timer);
}

unsigned long ozz_hrtimer_restarted(unsigned long timer, unsigned long result)
{
	unsigned long clock = (unsigned long)((struct hrtimer *)timer)->base;

	ozz_timer_removed(timer, 0, 0);
	ozz_timer_unqueued(timer, 0, 0);
	ozz_hrtimer_armed(timer, clock, 0);
	ozz_hrtimer_queued(timer, clock, 0);
	return result;
}

void ozz_rcu_queued(unsigned long head, unsigned long function, unsigned long third)
{
	queue_in(OZZ_THREAD_RCU, head, function, 0);
}

void ozz_srcu_queued(unsigned long domain, unsigned long head, unsigned long function)
{
	if (head)
		ozz_rcu_queued(head, function, 0);
}

void ozz_softirq_opened(unsigned long vector, unsigned long function, unsigned long third)
{
	if (vector < NR_SOFTIRQS && !(CARRIER_SOFTIRQS & BIT(vector)))
		softirq_functions[vector] = function;
}

void ozz_softirq_raised(unsigned long vector, unsigned long second, unsigned long third)
{
	if (vector < NR_SOFTIRQS && softirq_functions[vector])
		queue_in(OZZ_THREAD_SOFTIRQ, softirq_functions[vector], softirq_functions[vector],
			 0);
}

void ozz_tasklet_queued(unsigned long address, unsigned long second, unsigned long third)
{
	const struct tasklet_struct *tasklet = (struct tasklet_struct *)address;

	queue(OZZ_THREAD_SOFTIRQ, tasklet->use_callback ? address : (unsigned long)tasklet->func,
	      tasklet->func);
}

void ozz_poll_queued(unsigned long first, unsigned long napi, unsigned long third)
{
	queue(OZZ_THREAD_SOFTIRQ, napi, ((struct napi_struct *)napi)->poll);
}

void ozz_task_work_queued(unsigned long task, unsigned long work, unsigned long third)
{
	queue(OZZ_THREAD_TASK_WORK, work, ((struct callback_head *)work)->func);
}

void ozz_irq_work_queued(unsigned long work, unsigned long second, unsigned long third)
{
	queue(OZZ_THREAD_IRQ, work, ((struct irq_work *)work)->func);
}

void ozz_ipi_queued(unsigned long cpu, unsigned long address, unsigned long third)
{
	const struct __call_single_data *data = (struct __call_single_data *)address;

	queue(OZZ_THREAD_IRQ, (unsigned long)data->func, data->func);
}

/* These run other kinds of work, or keep the kernel's own machinery going. */
static bool is_carrier(const struct task_struct *task)
{
	static const char *const names[] = { "ksoftirqd/", "migration/", "rcu_", "kthreadd" };
	int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		if (str_has_prefix(task->comm, names[i]))
			return true;
	}
	return task->flags & PF_WQ_WORKER;
}

void ozz_task_started(unsigned long address, unsigned long second, unsigned long third)
{
	struct task_struct *task = (struct task_struct *)address;
	struct ozz_thread *thread;
	const void *function;
	bool carries;

	if (!(task->flags & OZZ_KERNEL_TASK) || !READ_ONCE(ozz_job))
		return;
	thread = ozz_enter();
	carries = is_carrier(task);
	function = carries ? NULL : kthread_func(task);
	if (thread)
		ozz_leave(thread);
	if (!carries && (function || !(task->flags & PF_KTHREAD)))
		queue(OZZ_THREAD_KTHREAD, address, function);
}

void ozz_task_woken(unsigned long task, unsigned long states, unsigned long third)
{
	if (READ_ONCE(((struct task_struct *)task)->__state) & states)
		ozz_task_started(task, 0, 0);
}

unsigned long ozz_choose_cpu(unsigned long address, unsigned long chosen)
{
	const struct task_struct *task = (struct task_struct *)address;
	struct ozz_queued work = {};
	int cpu = raw_smp_processor_id();

	if ((task->flags & OZZ_KERNEL_TASK) && find_cause(&work) &&
	    cpumask_test_cpu(cpu, task->cpus_ptr))
		return cpu;
	return chosen;
}

static bool is_of_device(unsigned long irq)
{
	return irq >= BITS_PER_LONG || !(MACHINE_IRQS & BIT(irq));
}

void ozz_irq_requested(unsigned long irq, unsigned long second, unsigned long third)
{
	has_device |= is_of_device(irq);
}

bool ozz_has_device(void)
{
	return has_device;
}

void ozz_note_latest_call(unsigned int call)
{
	WRITE_ONCE(latest_call, call);
}

static struct ozz_open_piece *begin(const struct ozz_queued *work, bool holds_lock)
{
	struct ozz_thread *thread = ozz_enter();
	struct ozz_open_piece *piece =
		ozz_open_piece(work, thread == READ_ONCE(ozz_test.running) ? thread : NULL);

	if (thread)
		ozz_leave(thread);
	if (piece && work->thread != OZZ_NONE)
		ozz_piece_arrives(piece, holds_lock);
	return piece;
}

static bool is_thread(const struct ozz_open_piece *piece)
{
	return piece->work.thread != OZZ_NONE &&
	       READ_ONCE(ozz_test.threads[piece->work.thread].task) == current;
}

static void end(struct ozz_open_piece *piece)
{
	if (is_thread(piece))
		ozz_finish(&ozz_test.threads[piece->work.thread]);
	ozz_close_piece(piece);
}

unsigned long ozz_deferred_runs(unsigned long function, unsigned long argument)
{
	struct ozz_queued work;

	return ozz_take_queued(function, argument, &work) && begin(&work, false);
}

void ozz_deferred_returns(unsigned long followed)
{
	struct ozz_open_piece *piece = followed ? ozz_innermost_piece() : NULL;

	if (piece)
		end(piece);
}

/* From here on a call that queues the item again races with its worker. */
void ozz_work_taken(unsigned long worker, unsigned long item, unsigned long third)
{
	struct ozz_queued work;

	if (ozz_take_queued((unsigned long)((struct work_struct *)item)->func, item, &work))
		begin(&work, true);
}

unsigned long ozz_work_runs(unsigned long function, unsigned long item)
{
	struct ozz_open_piece *piece = ozz_innermost_piece();

	if (!piece || piece->work.kind != OZZ_THREAD_WORK || piece->work.object != item)
		return 0;
	if (piece->work.thread != OZZ_NONE)
		ozz_piece_arrives(piece, false);
	return true;
}

unsigned long ozz_handler_runs(unsigned long function, unsigned long irq)
{
	struct ozz_queued work = { function, function, OZZ_THREAD_IRQ };

	if (!is_of_device(irq) || !READ_ONCE(ozz_job))
		return 0;
	if (!find_cause(&work))
		work.call = READ_ONCE(latest_call);
	if (work.call == OZZ_NONE || !number_and_claim(&work))
		return 0;
	return !!begin(&work, false);
}

/* The other thread would not wait for a sleep to end, so what follows one is a piece of its own. */
static void resume_work(struct ozz_open_piece *piece)
{
	struct ozz_queued work = piece->work;

	piece->slept = false;
	if (work.call == OZZ_NONE || is_thread(piece))
		return;
	/* It is not the queued item, if a call has queued that again. */
	work.object = (unsigned long)current;
	if (!number_and_claim(&work))
		return;
	work.object = piece->work.object;
	end(piece);
	begin(&work, false);
}

/* Context: At the end of __schedule(). */
void ozz_kernel_thread_runs(void)
{
	struct ozz_open_piece *piece;
	struct ozz_queued work;
	bool woken;

	if (!(current->flags & OZZ_KERNEL_TASK))
		return;
	piece = ozz_innermost_piece();
	woken = ozz_take_queued(0, (unsigned long)current, &work);
	if (piece && piece->slept)
		resume_work(piece);
	else if (!piece && woken)
		begin(&work, false);
}

/* Context: It is about to sleep or exit. */
void ozz_kernel_thread_stops(void)
{
	struct ozz_open_piece *piece =
		current->flags & OZZ_KERNEL_TASK ? ozz_innermost_piece() : NULL;

	if (!piece || piece->at_gate)
		return;
	if (piece->work.kind == OZZ_THREAD_KTHREAD)
		end(piece);
	else
		piece->slept = piece->work.kind == OZZ_THREAD_WORK;
}

void ozz_forget_deferred(void)
{
	latest_call = OZZ_NONE;
	ozz_forget_queued();
	ozz_forget_pieces();
}
