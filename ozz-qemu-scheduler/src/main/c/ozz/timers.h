/* SPDX-License-Identifier: GPL-2.0-only */
/* The pending timers of the virtual clock, in the order they will fire. */
#ifndef HW_OZZ_TIMERS_H
#define HW_OZZ_TIMERS_H

typedef struct OzzTimers {
    GArray *pending;
} OzzTimers;

void ozz_timers_save(OzzTimers *saved);
void ozz_timers_restore(const OzzTimers *saved);

#endif
