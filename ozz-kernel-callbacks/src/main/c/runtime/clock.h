/* SPDX-License-Identifier: GPL-2.0 */
/* Lets other tasks run, and time pass without waiting for it. */
#ifndef OZZ_RUNTIME_CLOCK_H
#define OZZ_RUNTIME_CLOCK_H

#include <linux/jiffies.h>
#include <linux/sched.h>

/* How far ahead a timer counts, and how long a call may run. */
#define OZZ_CALL_TIMEOUT (2 * HZ)
/* A call of a test that is still busy after this much more hangs. */
#define OZZ_HANG_TIME (5 * HZ)
/* How far ahead a timer can still be a thread. */
#define OZZ_FARTHEST_TIMER (32 * HZ)
/* A grace period takes a few ticks. */
#define OZZ_CALLBACK_TIME (HZ / 4)
/* How often other tasks get the CPU before they are given up. */
#define OZZ_CHANCES 16

u64 ozz_milliseconds(void);
unsigned long ozz_ticks(void);
unsigned long ozz_steady_ticks(void);
bool ozz_may_yet_come(unsigned long since);
void ozz_allow_time(unsigned long milliseconds);
void ozz_end_allowance(const struct task_struct *task);
bool ozz_is_in_allowance(void);
bool ozz_can_skip(void);
void ozz_skip(unsigned long wanted);
void ozz_catch_up(unsigned int staying);

#endif
