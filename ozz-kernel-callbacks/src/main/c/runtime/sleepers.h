/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a call that sleeps for good from one that something will yet wake. */
#ifndef OZZ_RUNTIME_SLEEPERS_H
#define OZZ_RUNTIME_SLEEPERS_H

#include <linux/types.h>

struct hrtimer;
struct hrtimer_clock_base;

void ozz_open_call(unsigned int call);
bool ozz_close_call(void);
int ozz_own_call(void);
bool ozz_is_on_stack_of_call(unsigned long address);
bool ozz_has_timed_out(void);
bool ozz_is_any_call_open(void);
void ozz_report_open_calls(void);
void ozz_report_sleepers(void);
void ozz_forget_sleepers(void);

long ozz_ticks_left(const struct hrtimer *timer, const struct hrtimer_clock_base *base);
void ozz_forget_timer(unsigned long timer);
void ozz_expect_callback(void);
bool ozz_wake_up_is_due(void);
bool ozz_nothing_runs(void);

#endif
