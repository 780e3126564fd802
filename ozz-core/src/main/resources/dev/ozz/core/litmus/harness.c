// SPDX-License-Identifier: GPL-2.0 OR Apache-2.0
/*
 * Starts litmus tests and reports their final states. It also keeps a test that
 * deadlocks or misuses a lock from taking the kernel with it. One thread runs
 * at a time, so nothing here needs a lock.
 */
#include <linux/module.h>
#include <ozz/module.h>

#include "harness.h"

#define NOBODY (-1)

/* In the order of Rig.Fault. */
enum fault {
	NONE,
	DEADLOCK,
	WILD_ACCESS,
	UNBALANCED,
	SLEEPS
};

/* Exported, but declared only in a private header. */
void rcu_expedite_gp(void);

DEFINE_STATIC_SRCU(domain_0);
DEFINE_STATIC_SRCU(domain_1);
DEFINE_STATIC_SRCU(domain_2);
DEFINE_STATIC_SRCU(domain_3);

struct srcu_struct *const litmus_domains[] = { &domain_0, &domain_1, &domain_2, &domain_3 };
struct litmus_memory litmus_memory;
struct litmus_lock litmus_locks[LITMUS_VARIABLES];

static struct {
	enum fault fault;
	long registers[LITMUS_REGISTERS];
	long nowhere;
	/* Locks that a thread still held at its end. */
	unsigned long kept;
	struct {
		unsigned long held;
		int wanted;
		int rcu_depth;
		int srcu_depth[LITMUS_DOMAINS][2];
	} threads[2];
} run;

/* The first fault explains the others. */
static bool spoil(enum fault fault)
{
	if (!run.fault)
		run.fault = fault;
	return false;
}

static bool holds(int thread, int lock)
{
	return lock != NOBODY && (run.threads[thread].held & BIT(lock));
}

bool litmus_may_lock(int self, int lock)
{
	if (holds(self, lock) || (holds(!self, lock) && holds(self, run.threads[!self].wanted)))
		return spoil(DEADLOCK);
	run.threads[self].wanted = lock;
	return true;
}

void litmus_took_lock(int self, int lock)
{
	run.threads[self].wanted = NOBODY;
	run.threads[self].held |= BIT(lock);
	if (litmus_is_kept(lock))
		spoil(DEADLOCK);
}

bool litmus_is_kept(int lock)
{
	return run.kept & BIT(lock);
}

bool litmus_may_unlock(int self, int lock)
{
	if (!holds(self, lock))
		return spoil(UNBALANCED);
	run.threads[self].held &= ~BIT(lock);
	return true;
}

void litmus_entered_rcu(int self)
{
	run.threads[self].rcu_depth++;
}

static bool leave(int *depth)
{
	if (!*depth)
		return spoil(UNBALANCED);
	--*depth;
	return true;
}

bool litmus_may_leave_rcu(int self)
{
	return leave(&run.threads[self].rcu_depth);
}

void litmus_entered_srcu(int self, int domain, int index)
{
	run.threads[self].srcu_depth[domain][index]++;
}

bool litmus_may_leave_srcu(int self, int domain, long index)
{
	return index & ~1L ? spoil(UNBALANCED) :
			     leave(&run.threads[self].srcu_depth[domain][index]);
}

bool litmus_may_wait(int self, int domain)
{
	typeof(run.threads[0]) *thread = &run.threads[self];

	if (domain == LITMUS_NO_DOMAIN ?
		    thread->rcu_depth :
		    thread->srcu_depth[domain][0] + thread->srcu_depth[domain][1])
		return spoil(DEADLOCK);
	return thread->held || thread->rcu_depth ? spoil(SLEEPS) : true;
}

long *litmus_wild_access(void)
{
	spoil(WILD_ACCESS);
	return &run.nowhere;
}

void __sanitizer_cov_litmus_save(int slot, long value)
{
	run.registers[slot] = value;
}

/* A task may not return to user space inside a critical section. */
static void leave_sections(int self)
{
	typeof(run.threads[0]) *thread = &run.threads[self];
	int lock, domain, index;

	run.kept |= thread->held;
	for (lock = 0; thread->held; lock++) {
		if (holds(self, lock) && litmus_may_unlock(self, lock))
			spin_unlock(&litmus_locks[lock].spinlock);
	}
	for (; thread->rcu_depth; thread->rcu_depth--) {
		spoil(UNBALANCED);
		rcu_read_unlock();
	}
	for (domain = 0; domain < LITMUS_DOMAINS; domain++) {
		for (index = 0; index < 2; index++) {
			for (; thread->srcu_depth[domain][index];
			     thread->srcu_depth[domain][index]--) {
				spoil(UNBALANCED);
				srcu_read_unlock(litmus_domains[domain], index);
			}
		}
	}
}

/* Returns where the variables are. */
static long reset(long test, long unused, long unused_too)
{
	memset(&run, 0, sizeof(run));
	run.threads[0].wanted = run.threads[1].wanted = NOBODY;
	memcpy(litmus_memory.cells, litmus_tests[test].initial, sizeof(litmus_memory.cells));
	return litmus_address(0);
}

static long run_thread(long test, long self, long unused)
{
	litmus_tests[test].threads[self]();
	leave_sections(self);
	return run.fault;
}

/* Variables come first, then the saved registers. */
static long final_value(long slot, long unused, long unused_too)
{
	return slot < LITMUS_VARIABLES ? litmus_memory.cells[slot] :
					 run.registers[slot - LITMUS_VARIABLES];
}

static int __init start(void)
{
	int lock;

	for (lock = 0; lock < LITMUS_VARIABLES; lock++)
		spin_lock_init(&litmus_locks[lock].spinlock);
	/* An ordinary grace period takes several ticks, and a test has hundreds. */
	rcu_expedite_gp();
	return ozz_register_routine("l.reset", reset)		    ?:
		       ozz_register_routine("l.thread", run_thread) ?:
		       ozz_register_routine("l.value", final_value);
}
module_init(start);

MODULE_DESCRIPTION("Litmus tests for ozz");
MODULE_LICENSE("GPL");
