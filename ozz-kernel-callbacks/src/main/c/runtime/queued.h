/* SPDX-License-Identifier: GPL-2.0 */
/* The deferred work that the job's calls have caused, until it runs. */
#ifndef OZZ_RUNTIME_QUEUED_H
#define OZZ_RUNTIME_QUEUED_H

#include <linux/bits.h>
#include <linux/types.h>

#include "ozz_protocol.h"

#define OZZ_TIMED_KINDS (BIT(OZZ_THREAD_TIMER) | BIT(OZZ_THREAD_RCU))
#define OZZ_ALL_KINDS (~0UL)

struct ozz_queued {
	/* What its function gets as an argument, if that tells it from others. */
	unsigned long object;
	/* 0 for a kernel thread that has none; then @object is its task. */
	unsigned long function;
	enum ozz_thread_kind kind;
	int call;
	/* How many pieces lie between the call and this one. */
	int depth;
	int occurrence;
	/* How many events the call's profile had, if the call itself queued it. */
	long position;
	/* In jiffies. */
	unsigned long due;
	/* When it was queued, by ozz_steady_ticks(). */
	unsigned long since;
	bool unqueued;
	/* A timer that only ends a sleep. It passes the cause on, and is not traced. */
	bool ends_sleep;
	/* The thread of the pair that it is to be, or OZZ_NONE. */
	int thread;
};

bool ozz_number_queued(struct ozz_queued *work);
void ozz_add_queued(const struct ozz_queued *work);
void ozz_mark_unqueued(unsigned long object);
bool ozz_take_queued(unsigned long function, unsigned long object, struct ozz_queued *work);
unsigned long ozz_ticks_to_wait(int call, unsigned long kinds);
bool ozz_missed_timer(void);
void ozz_forget_queued(void);
void ozz_name_queued(const struct ozz_queued *work, char name[OZZ_NAME_BYTES]);

#endif
