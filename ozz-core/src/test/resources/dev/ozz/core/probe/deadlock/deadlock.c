// SPDX-License-Identifier: GPL-2.0
/* Routines that lockdep reports, and one that only gives it work. */
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/spinlock.h>
#include <ozz/module.h>

static DEFINE_SPINLOCK(first);
static DEFINE_SPINLOCK(second);
static DEFINE_MUTEX(forgotten);
static long __rcu *published;

static void nest(spinlock_t *outer, spinlock_t *inner)
{
	spin_lock(outer);
	spin_lock(inner);
	spin_unlock(inner);
	spin_unlock(outer);
}

static long nested(long a, long b, long c)
{
	nest(&first, &second);
	return 0;
}

static long inverted(long a, long b, long c)
{
	nest(&first, &second);
	nest(&second, &first);
	return 0;
}

static long no_rcu(long a, long b, long c)
{
	return (long)rcu_dereference(published);
}

static long held(long a, long b, long c)
{
	mutex_lock(&forgotten);
	return 0;
}

static int __init start(void)
{
	return ozz_register_routine("nested", nested)		  ?:
		       ozz_register_routine("inverted", inverted) ?:
		       ozz_register_routine("no_rcu", no_rcu)	  ?:
		       ozz_register_routine("held", held);
}
module_init(start);

MODULE_DESCRIPTION("Locking faults for ozz's tests");
MODULE_LICENSE("GPL");
