// SPDX-License-Identifier: GPL-2.0
/* Routines whose results show how two threads were interleaved. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/wait.h>
#include <ozz/module.h>

enum guard {
	NO_LOCK,
	SPINLOCK,
	MUTEX,
	PREPARED_WAIT,
	NO_MIGRATION
};

static long progress, flag;
static long *object;
static DEFINE_SPINLOCK(spinlock);
static DEFINE_MUTEX(mutex);
static DECLARE_WAIT_QUEUE_HEAD(waiters);

static void enter(enum guard guard)
{
	if (guard == SPINLOCK)
		spin_lock(&spinlock);
	else if (guard == MUTEX)
		mutex_lock(&mutex);
	else if (guard == PREPARED_WAIT)
		set_current_state(TASK_UNINTERRUPTIBLE);
	else if (guard == NO_MIGRATION)
		migrate_disable();
}

static void leave(enum guard guard)
{
	if (guard == SPINLOCK)
		spin_unlock(&spinlock);
	else if (guard == MUTEX)
		mutex_unlock(&mutex);
	else if (guard == PREPARED_WAIT)
		__set_current_state(TASK_RUNNING);
	else if (guard == NO_MIGRATION)
		migrate_enable();
}

static long reset(long a, long b, long c)
{
	progress = flag = 0;
	object = kzalloc(sizeof(*object), GFP_KERNEL);
	return 0;
}

/* Stores 1 to @steps, all from one site. */
static long count(long steps, long guard, long c)
{
	enter(guard);
#pragma nounroll
	for (long step = 1; step <= steps; step++)
		WRITE_ONCE(progress, step);
	leave(guard);
	return 0;
}

/* Loads @steps times from one site, and returns what it saw as decimal digits. */
static long observe(long steps, long guard, long c)
{
	long digits = 0;

	enter(guard);
#pragma nounroll
	for (long step = 1; step <= steps; step++)
		digits = 10 * digits + READ_ONCE(progress);
	leave(guard);
	return digits;
}

/* Reads where the runtime cannot help: it must find the old bytes in memory. */
static long peek(long a, long b, long c)
{
	long value;

	asm volatile("movq (%1), %0" : "=r"(value) : "r"(&progress) : "memory");
	return value;
}

static long await(long a, long b, long c)
{
	return wait_event_interruptible(waiters, READ_ONCE(flag)) ?: READ_ONCE(flag);
}

/* With no cpu_relax(), so nothing but the loads shows that it waits. */
static long poll(long a, long b, long c)
{
	while (!READ_ONCE(flag))
		;
	return READ_ONCE(flag);
}

static long post(long value, long b, long c)
{
	WRITE_ONCE(flag, value);
	wake_up(&waiters);
	return 0;
}

static long nap(long ms, long value, long c)
{
	msleep(ms);
	WRITE_ONCE(progress, value);
	return READ_ONCE(flag);
}

static void answer(void *cpu)
{
	*(long *)cpu = smp_processor_id();
}

static long ask_cpu(long cpu, long b, long c)
{
	long answered = -1;

	smp_call_function_single(cpu, answer, &answered, true);
	return answered;
}

/* The CPUs that it runs on before and after a store, as decimal digits. */
static long locate(long guard, long b, long c)
{
	long digits;

	enter(guard);
	digits = 10 * raw_smp_processor_id();
	barrier();
	WRITE_ONCE(progress, 1);
	barrier();
	digits += raw_smp_processor_id();
	leave(guard);
	return digits;
}

static long use(long writes, long b, long c)
{
	long *held = READ_ONCE(object);

	if (!writes)
		return READ_ONCE(*held);
	WRITE_ONCE(*held, 1);
	WRITE_ONCE(flag, 1);
	return 0;
}

static long release(long a, long b, long c)
{
	kfree(object);
	return 0;
}

static long read_rcu(long a, long b, long c)
{
	long digits;

	rcu_read_lock();
	digits = observe(2, NO_LOCK, 0);
	rcu_read_unlock();
	return digits;
}

static long grace(long a, long b, long c)
{
	WRITE_ONCE(progress, 1);
	synchronize_rcu();
	WRITE_ONCE(progress, 2);
	return 0;
}

static long clock(long a, long b, long c)
{
	return rdtsc();
}

static long flood(long lines, long b, long c)
{
	while (lines--)
		pr_err("%0199ld\n", lines);
	panic("flooded");
}

#define REGISTER(routine) ozz_register_routine(#routine, routine)

static int __init start(void)
{
	return REGISTER(reset) | REGISTER(count) | REGISTER(observe) | REGISTER(peek) |
	       REGISTER(await) | REGISTER(poll) | REGISTER(post) | REGISTER(nap) |
	       REGISTER(ask_cpu) | REGISTER(use) | REGISTER(release) | REGISTER(read_rcu) |
	       REGISTER(grace) | REGISTER(clock) | REGISTER(flood) | REGISTER(locate);
}
module_init(start);

MODULE_DESCRIPTION("Routines for the tests of ozz's schedulers");
MODULE_LICENSE("GPL");
