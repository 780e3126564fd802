/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/* What the generated threads of litmus tests are made of. Layout.java mirrors the numbers. */
#ifndef LITMUS_HARNESS_H
#define LITMUS_HARNESS_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/rcupdate.h>
#include <linux/spinlock.h>
#include <linux/srcu.h>

#define LITMUS_VARIABLES 32
#define LITMUS_REGISTERS 64
#define LITMUS_DOMAINS 4

/*
 * Locks and RCU make no access that the explorer could name, so each such step
 * ends with a load of a mark. Nobody writes a mark, so it orders nothing.
 */
struct litmus_memory {
	long cells[LITMUS_VARIABLES];
	long lock_marks[LITMUS_VARIABLES];
	long reader_mark;
	long grace_mark;
};

/* The runtime keeps more order between locks that share a word. */
struct litmus_lock {
	spinlock_t spinlock;
} __aligned(sizeof(long));

struct litmus_test {
	void (*threads[2])(void);
	long initial[LITMUS_VARIABLES];
};

extern const struct litmus_test litmus_tests[];
extern struct litmus_memory litmus_memory;
extern struct litmus_lock litmus_locks[LITMUS_VARIABLES];
extern struct srcu_struct *const litmus_domains[LITMUS_DOMAINS];

/* Each of these says whether the step is safe, and spoils the run if it is not. */
bool litmus_may_lock(int self, int lock);
bool litmus_may_unlock(int self, int lock);
bool litmus_may_leave_rcu(int self);
bool litmus_may_leave_srcu(int self, int domain, long index);
bool litmus_may_wait(int self, int domain);

void litmus_took_lock(int self, int lock);
bool litmus_is_kept(int lock);
void litmus_entered_rcu(int self);
void litmus_entered_srcu(int self, int domain, int index);
long *litmus_wild_access(void);

/*
 * Saves a register for the final state. Any other call would make the load
 * behind @value a dependency head; the pass exempts coverage hooks by this prefix.
 */
void __sanitizer_cov_litmus_save(int slot, long value);

#define LITMUS_NO_DOMAIN (-1)
#define litmus_address(variable) ((long)&litmus_memory.cells[variable])
#define litmus_mark(mark) ((void)READ_ONCE(litmus_memory.mark))

static __always_inline long litmus_unknown(long constant)
{
	asm volatile("" : "+r"(constant));
	return constant;
}

/* The same value, which the optimiser can neither cancel nor guess. It reaches no assembly. */
static __always_inline long litmus_blur(long value)
{
	return (value ^ litmus_unknown(0)) & litmus_unknown(-1);
}

/* The optimiser can move no code that two arms share past these. */
#define litmus_keep_apart(unique) asm volatile("" : : "i"(unique) : "memory")

/* A test reaches no memory but its variables. */
static __always_inline long *litmus_at(long address)
{
	unsigned long offset = address - litmus_address(0);

	if (offset >= sizeof(litmus_memory.cells) || offset % sizeof(long))
		return litmus_wild_access();
	return (long *)address;
}

static __always_inline void litmus_spin_lock(int self, int lock)
{
	if (litmus_may_lock(self, lock)) {
		spin_lock(&litmus_locks[lock].spinlock);
		litmus_took_lock(self, lock);
	}
	litmus_mark(lock_marks[lock]);
}

static __always_inline long litmus_spin_trylock(int self, int lock)
{
	bool taken = !litmus_is_kept(lock) && spin_trylock(&litmus_locks[lock].spinlock);

	if (taken)
		litmus_took_lock(self, lock);
	litmus_mark(lock_marks[lock]);
	return taken;
}

static __always_inline void litmus_spin_unlock(int self, int lock)
{
	if (litmus_may_unlock(self, lock))
		spin_unlock(&litmus_locks[lock].spinlock);
	litmus_mark(lock_marks[lock]);
}

static __always_inline long litmus_spin_is_locked(int self, int lock)
{
	bool locked = spin_is_locked(&litmus_locks[lock].spinlock) || litmus_is_kept(lock);

	litmus_mark(lock_marks[lock]);
	return locked;
}

static __always_inline void litmus_rcu_read_lock(int self)
{
	rcu_read_lock();
	litmus_entered_rcu(self);
	litmus_mark(reader_mark);
}

static __always_inline void litmus_rcu_read_unlock(int self)
{
	if (litmus_may_leave_rcu(self))
		rcu_read_unlock();
	litmus_mark(reader_mark);
}

static __always_inline long litmus_srcu_read_lock(int self, int domain)
{
	int index = srcu_read_lock(litmus_domains[domain]);

	litmus_entered_srcu(self, domain, index);
	litmus_mark(reader_mark);
	return index;
}

static __always_inline void litmus_srcu_read_unlock(int self, int domain, long index)
{
	if (litmus_may_leave_srcu(self, domain, index))
		srcu_read_unlock(litmus_domains[domain], index);
	litmus_mark(reader_mark);
}

#define litmus_grace(self, domain, wait)           \
	({                                         \
		if (litmus_may_wait(self, domain)) \
			wait;                      \
		litmus_mark(grace_mark);           \
	})

#endif
