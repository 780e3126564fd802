// SPDX-License-Identifier: GPL-2.0
/* Crashes that LKDTM does not offer. Each is a routine, with a short name. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/nmi.h>
#include <linux/rcupdate.h>
#include <linux/reboot.h>
#include <linux/slab.h>
#include <linux/srcu.h>
#include <ozz/module.h>

#define CRASH(name) static noinline long name(long zero, long b, long c)

static DEFINE_SPINLOCK(first_lock);
static DEFINE_SPINLOCK(second_lock);
static DEFINE_MUTEX(mutex);
static int __rcu *published;

static __always_inline int peek(int *pointer)
{
	return *pointer; /* the bad load */
}

CRASH(load_null)
{
	return peek((int *)zero) + 1; /* the call of peek */
}

/* KASAN does not check assembly, so these reach the CPU's own faults. */
static __always_inline long load_unchecked(unsigned long address)
{
	long value;

	asm volatile("movq (%1), %0" : "=r"(value) : "r"(address));
	return value;
}

CRASH(fault_at_null)
{
	return load_unchecked(zero + 8);
}

CRASH(fault_unmapped)
{
	return load_unchecked(zero + VMALLOC_END - PAGE_SIZE + 1);
}

CRASH(fault_noncanonical)
{
	return load_unchecked(zero + 0xdead000000000100);
}

CRASH(call_null)
{
	return ((long (*)(void))zero)() + 1;
}

CRASH(divide)
{
	return 1000 / zero;
}

CRASH(copy_from_freed)
{
	char *freed = kmalloc(64, GFP_KERNEL);
	char copy[64];

	kfree(freed);
	OPTIMIZER_HIDE_VAR(freed);
	memcpy(copy, freed, zero + 32);
	return copy[zero];
}

CRASH(sleep_in_lock)
{
	spin_lock(&first_lock);
	mutex_lock(&mutex);
	return 0;
}

CRASH(reset_machine)
{
	emergency_restart();
	return 0;
}

CRASH(fall_silent)
{
	local_irq_disable();
	for (;;)
		halt();
	return 0;
}

CRASH(lock_both_ways)
{
	spin_lock(&first_lock);
	spin_lock(&second_lock);
	spin_unlock(&second_lock);
	spin_unlock(&first_lock);
	spin_lock(&second_lock);
	spin_lock(&first_lock);
	return 0;
}

CRASH(lock_twice)
{
	mutex_lock(&mutex);
	mutex_lock(&mutex);
	return 0;
}

CRASH(unlock_unheld)
{
	mutex_unlock(&mutex);
	return 0;
}

CRASH(keep_lock)
{
	mutex_lock(&mutex);
	return 0;
}

CRASH(sleep_in_rcu)
{
	rcu_read_lock();
	mutex_lock(&mutex);
	return 0;
}

CRASH(deref_outside_rcu)
{
	return (long)rcu_dereference(published);
}

CRASH(assert_unheld)
{
	lockdep_assert_held(&mutex);
	return 0;
}

static void lock_in_timer(struct timer_list *timer)
{
	spin_lock(&first_lock);
	spin_unlock(&first_lock);
}

CRASH(lock_with_softirqs_on)
{
	static DEFINE_TIMER(timer, lock_in_timer);

	mod_timer(&timer, jiffies);
	while (timer_pending(&timer))
		msleep(20);
	spin_lock(&first_lock);
	return 0;
}

DEFINE_STATIC_SRCU(readers);

static void wait_for_readers(struct work_struct *work)
{
	synchronize_srcu(&readers);
}

CRASH(block_grace_period)
{
	static DECLARE_WORK(work, wait_for_readers);
	int index = srcu_read_lock(&readers);

	schedule_work(&work);
	msleep_interruptible(60 * MSEC_PER_SEC);
	return index;
}

CRASH(stall_rcu)
{
	rcu_read_lock();
	for (;;) {
		touch_softlockup_watchdog();
		for (int i = 0; i < 1000000; i++)
			barrier();
	}
	return 0;
}

/* No crash: it keeps a job going until a watchdog has looked. */
static long nap(long a, long b, long c)
{
	msleep(MSEC_PER_SEC);
	return 0;
}

static const struct {
	const char *name;
	ozz_routine routine;
} crashes[] = {
	{ "null", load_null },
	{ "nullfault", fault_at_null },
	{ "unmapped", fault_unmapped },
	{ "gpf", fault_noncanonical },
	{ "callnull", call_null },
	{ "divide", divide },
	{ "memcpy", copy_from_freed },
	{ "sleep", sleep_in_lock },
	{ "reset", reset_machine },
	{ "silent", fall_silent },
	{ "abba", lock_both_ways },
	{ "twice", lock_twice },
	{ "unheld", unlock_unheld },
	{ "keep", keep_lock },
	{ "rcusleep", sleep_in_rcu },
	{ "rcu", deref_outside_rcu },
	{ "assert", assert_unheld },
	{ "softirq", lock_with_softirqs_on },
	{ "srcu", block_grace_period },
	{ "stall", stall_rcu },
	{ "nap", nap },
};

static int __init crashes_init(void)
{
	int error = 0;

	for (int i = 0; !error && i < ARRAY_SIZE(crashes); i++)
		error = ozz_register_routine(crashes[i].name, crashes[i].routine);
	return error;
}
module_init(crashes_init);

MODULE_DESCRIPTION("Crashes for the tests of ozz");
MODULE_LICENSE("GPL");
