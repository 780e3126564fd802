// SPDX-License-Identifier: GPL-2.0
/* Missing barriers in each kind of deferred work, and code that needs none. */
#include <linux/anon_inodes.h>
#include <linux/delay.h>
#include <linux/file.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/mc146818rtc.h>
#include <linux/version.h>
#include <linux/wait.h>

struct state {
	int value, *data, flag;
	bool fixed;
	/* What the deferred work does, and what a second work item does. */
	void (*job)(struct state *s), (*second_job)(struct state *s);
	struct work_struct work, second_work;
	struct delayed_work delayed;
	struct timer_list timer;
	struct hrtimer hrtimer;
	struct tasklet_struct tasklet;
	struct rcu_head head;
	struct irq_work irq_work;
	struct task_struct *task;
	wait_queue_head_t waiters;
	bool has_irq, in_rcu;
	int requests;
	atomic_t count;
};

#include "actions.h"

static noinline void write_side(struct state *s)
{
	WRITE_ONCE(s->data, &s->value);
	if (s->fixed)
		smp_wmb();
	WRITE_ONCE(s->flag, 1); /* barrier: write_side */
}

static noinline void read_side(struct state *s)
{
	bool fixed = s->fixed;

	if (!READ_ONCE(s->flag)) /* barrier: read_side */
		return;
	if (fixed)
		smp_rmb();
	READ_ONCE(*READ_ONCE(s->data));
}

static noinline void ordered_write(struct state *s)
{
	WRITE_ONCE(s->data, &s->value);
	smp_store_release(&s->flag, 1);
}

static noinline void ordered_read(struct state *s)
{
	if (smp_load_acquire(&s->flag))
		READ_ONCE(*READ_ONCE(s->data));
}

ACTION(publish)
{
	ordered_write(s);
	return 0;
}

ACTION(consume)
{
	ordered_read(s);
	return 0;
}

static void on_work(struct work_struct *work)
{
	struct state *s = container_of(work, struct state, work);

	s->job(s);
}

static void on_second_work(struct work_struct *work)
{
	struct state *s = container_of(work, struct state, second_work);

	s->second_job(s);
}

static void on_delayed(struct work_struct *work)
{
	struct state *s = container_of(work, struct state, delayed.work);

	s->job(s);
}

static void on_timer(struct timer_list *timer)
{
	struct state *s = container_of(timer, struct state, timer);

	s->job(s);
}

static enum hrtimer_restart on_hrtimer(struct hrtimer *timer)
{
	struct state *s = container_of(timer, struct state, hrtimer);

	s->job(s);
	return HRTIMER_NORESTART;
}

static void on_tasklet(struct tasklet_struct *tasklet)
{
	struct state *s = container_of(tasklet, struct state, tasklet);

	s->job(s);
}

static void on_rcu(struct rcu_head *head)
{
	struct state *s = container_of(head, struct state, head);

	s->job(s);
}

static int on_release(struct inode *inode, struct file *file)
{
	struct state *s = file->private_data;

	s->job(s);
	return 0;
}

static void on_irq_work(struct irq_work *work)
{
	struct state *s = container_of(work, struct state, irq_work);

	s->job(s);
}

static irqreturn_t on_clock(int irq, void *state)
{
	struct state *s = state;

	CMOS_WRITE(RTC_24H, RTC_CONTROL);
	CMOS_READ(RTC_INTR_FLAGS);
	s->job(s);
	return IRQ_HANDLED;
}

static int in_thread(void *state)
{
	struct state *s = state;

	while (!kthread_should_stop()) {
		wait_event_interruptible(s->waiters,
					 READ_ONCE(s->requests) || kthread_should_stop());
		if (xchg(&s->requests, 0))
			s->job(s);
	}
	return 0;
}

static void by_work(struct state *s)
{
	schedule_work(&s->work);
}

static void by_unbound(struct state *s)
{
	queue_work(system_unbound_wq, &s->work);
}

static void by_cpu1(struct state *s)
{
	schedule_work_on(1, &s->work);
}

static void by_delayed(struct state *s)
{
	schedule_delayed_work(&s->delayed, 30 * HZ);
}

static void by_timer(struct state *s)
{
	mod_timer(&s->timer, jiffies + HZ);
}

static void by_hrtimer(struct state *s)
{
	hrtimer_start(&s->hrtimer, ms_to_ktime(100), HRTIMER_MODE_REL);
}

static void by_tasklet(struct state *s)
{
	tasklet_schedule(&s->tasklet);
}

static void by_inline(struct state *s)
{
	local_bh_disable();
	tasklet_schedule(&s->tasklet);
	local_bh_enable();
}

static void by_rcu(struct state *s)
{
	if (!xchg(&s->in_rcu, true))
		call_rcu(&s->head, on_rcu);
}

/* The last reference to a file is dropped by task work. */
static void by_fput(struct state *s)
{
	static const struct file_operations operations = { .release = on_release };
	struct file *file = anon_inode_getfile("deferred", &operations, s, 0);

	if (!IS_ERR(file))
		fput(file);
}

static void by_kthread(struct state *s)
{
	if (!s->task)
		s->task = kthread_run(in_thread, s, "deferred");
	WRITE_ONCE(s->requests, 1);
	wake_up(&s->waiters);
}

static void by_irq_work(struct state *s)
{
	irq_work_queue(&s->irq_work);
}

/* The real-time clock interrupts within 1/128 s. */
static void by_device(struct state *s)
{
	s->has_irq = s->has_irq || !request_irq(RTC_IRQ, on_clock, 0, "deferred", s);
	local_irq_disable();
	CMOS_READ(RTC_INTR_FLAGS);
	CMOS_WRITE(RTC_REF_CLCK_32KHZ | 9, RTC_FREQ_SELECT);
	CMOS_WRITE(RTC_24H | RTC_PIE, RTC_CONTROL);
	local_irq_enable();
}

static long defer(struct state *s, bool fixed, void (*how)(struct state *s),
		  void (*job)(struct state *s))
{
	s->fixed = fixed;
	s->job = job;
	how(s);
	return 0;
}

#define WAYS(each)                                                                                \
	each(work) each(unbound) each(cpu1) each(delayed) each(timer) each(hrtimer) each(tasklet) \
		each(inline) each(rcu) each(fput) each(kthread) each(irq_work) each(device)
#define BOTH_ACTIONS(way)                                     \
	ACTION(way##_writes)                                  \
	{                                                     \
		return defer(s, fixed, by_##way, write_side); \
	}                                                     \
	ACTION(way##_reads)                                   \
	{                                                     \
		return defer(s, fixed, by_##way, read_side);  \
	}
#define BOTH_ENTRIES(way) ENTRY(way##_writes), ENTRY(way##_reads),

WAYS(BOTH_ACTIONS)

/* The flag may overtake the update, but nothing may lose it. */
static noinline void count_then_flag(struct state *s)
{
	atomic_inc(&s->count);
	WRITE_ONCE(s->flag, 1);
	BUG_ON(!atomic_read(&s->count));
}

ACTION(timer_counts)
{
	return defer(s, fixed, by_timer, count_then_flag);
}

ACTION(irq_work_counts)
{
	return defer(s, fixed, by_irq_work, count_then_flag);
}

ACTION(look_at_count)
{
	if (smp_load_acquire(&s->flag))
		atomic_read(&s->count);
	return 0;
}

ACTION(second_work_consumes)
{
	s->second_job = ordered_read;
	schedule_work(&s->second_work);
	return 0;
}

ACTION(queue_two)
{
	s->second_job = ordered_read;
	defer(s, fixed, by_unbound, write_side);
	queue_work(system_unbound_wq, &s->second_work);
	return 0;
}

ACTION(queue_then_write)
{
	defer(s, fixed, by_work, ordered_read);
	write_side(s);
	return 0;
}

ACTION(arm_then_write)
{
	defer(s, fixed, by_timer, ordered_read);
	write_side(s);
	return 0;
}

ACTION(consume_then_cancel)
{
	ordered_read(s);
	timer_delete_sync(&s->timer);
	return 0;
}

static void nap_and_write(struct state *s)
{
	msleep(30);
	write_side(s);
}

ACTION(work_naps_and_writes)
{
	return defer(s, fixed, by_work, nap_and_write);
}

ACTION(kthread_naps_and_writes)
{
	return defer(s, fixed, by_kthread, nap_and_write);
}

static void announce(struct state *s)
{
	WRITE_ONCE(s->flag, 1);
	if (s->fixed)
		smp_mb();
	if (waitqueue_active(&s->waiters)) /* barrier: announce */
		wake_up(&s->waiters);
}

ACTION(work_announces)
{
	return defer(s, fixed, by_work, announce);
}

ACTION(await)
{
	return wait_event_interruptible(s->waiters, READ_ONCE(s->flag));
}

/* The rest use the two sides without their barriers, and are correct all the same. */

ACTION(write_then_queue)
{
	write_side(s);
	return defer(s, false, by_cpu1, read_side);
}

ACTION(write_then_arm)
{
	write_side(s);
	return defer(s, false, by_timer, read_side);
}

ACTION(write_then_wake)
{
	write_side(s);
	return defer(s, false, by_kthread, read_side);
}

ACTION(flush_then_read)
{
	defer(s, false, by_unbound, write_side);
	flush_work(&s->work);
	read_side(s);
	return 0;
}

ACTION(cancel_then_read)
{
	defer(s, false, by_timer, write_side);
	timer_delete_sync(&s->timer);
	read_side(s);
	return 0;
}

ACTION(cancel_and_read)
{
	if (smp_load_acquire(&s->requests)) {
		timer_delete_sync(&s->timer);
		read_side(s);
	}
	return 0;
}

ACTION(arm_and_allow)
{
	defer(s, false, by_timer, write_side);
	smp_store_release(&s->requests, 1);
	return 0;
}

static void clear_data(struct state *s)
{
	WRITE_ONCE(s->data, NULL);
}

ACTION(retire)
{
	WRITE_ONCE(s->flag, 0);
	return defer(s, false, by_rcu, clear_data);
}

ACTION(read_under_rcu)
{
	rcu_read_lock();
	ordered_read(s);
	rcu_read_unlock();
	return 0;
}

ACTION(cpu0_writes)
{
	s->job = write_side;
	schedule_work_on(0, &s->work);
	return 0;
}

ACTION(cpu0_reads)
{
	s->second_job = read_side;
	schedule_work_on(0, &s->second_work);
	return 0;
}

ACTION(queue_here_then_write)
{
	s->job = read_side;
	schedule_work_on(get_cpu(), &s->work);
	write_side(s);
	put_cpu();
	return 0;
}

/* Under emulation, each pause lets the other CPU run. */
static void begin_and_pause(struct state *s)
{
	int pauses;

	WRITE_ONCE(s->requests, 1);
	for (pauses = 0; pauses < 8; pauses++)
		cpu_relax();
	WRITE_ONCE(s->flag, 1);
}

ACTION(see_work_begin)
{
	defer(s, false, by_cpu1, begin_and_pause);
	while (!READ_ONCE(s->requests))
		cpu_relax();
	return 0;
}

ACTION(has_work_ended)
{
	return READ_ONCE(s->flag);
}

/* For a bug between a timer and the release of the file. */
static bool releases_badly;

ACTION(arm_until_release)
{
	releases_badly = true;
	return defer(s, fixed, by_timer, ordered_read);
}

static const struct action *actions(void)
{
	static const struct action list[] = {
		WAYS(BOTH_ENTRIES) ENTRY(publish),
		ENTRY(timer_counts),
		ENTRY(irq_work_counts),
		ENTRY(look_at_count),
		ENTRY(consume),
		ENTRY(second_work_consumes),
		ENTRY(queue_two),
		ENTRY(queue_then_write),
		ENTRY(arm_then_write),
		ENTRY(consume_then_cancel),
		ENTRY(work_naps_and_writes),
		ENTRY(kthread_naps_and_writes),
		ENTRY(work_announces),
		ENTRY(await),
		ENTRY(write_then_queue),
		ENTRY(write_then_arm),
		ENTRY(write_then_wake),
		ENTRY(flush_then_read),
		ENTRY(cancel_then_read),
		ENTRY(cancel_and_read),
		ENTRY(arm_and_allow),
		ENTRY(retire),
		ENTRY(read_under_rcu),
		ENTRY(cpu0_writes),
		ENTRY(cpu0_reads),
		ENTRY(queue_here_then_write),
		ENTRY(see_work_begin),
		ENTRY(has_work_ended),
		ENTRY(arm_until_release),
		{},
	};

	return list;
}

static int set_up(struct state *s)
{
	INIT_WORK(&s->work, on_work);
	INIT_WORK(&s->second_work, on_second_work);
	INIT_DELAYED_WORK(&s->delayed, on_delayed);
	timer_setup(&s->timer, on_timer, 0);
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
	hrtimer_setup(&s->hrtimer, on_hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
#else
	hrtimer_init(&s->hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	s->hrtimer.function = on_hrtimer;
#endif
	tasklet_setup(&s->tasklet, on_tasklet);
	init_irq_work(&s->irq_work, on_irq_work);
	init_waitqueue_head(&s->waiters);
	return 0;
}

static void tear_down(struct state *s)
{
	if (releases_badly)
		write_side(s);
	cancel_work_sync(&s->work);
	cancel_work_sync(&s->second_work);
	cancel_delayed_work_sync(&s->delayed);
	timer_delete_sync(&s->timer);
	hrtimer_cancel(&s->hrtimer);
	tasklet_kill(&s->tasklet);
	irq_work_sync(&s->irq_work);
	if (s->in_rcu)
		rcu_barrier();
	if (!IS_ERR_OR_NULL(s->task))
		kthread_stop(s->task);
	if (s->has_irq)
		free_irq(RTC_IRQ, s);
}
