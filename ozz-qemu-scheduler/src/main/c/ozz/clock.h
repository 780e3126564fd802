/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets the guest's time: the virtual clock, the TSC and the instruction count.
 */
#ifndef HW_OZZ_CLOCK_H
#define HW_OZZ_CLOCK_H

typedef struct OzzClock {
    int64_t nanoseconds;
    int64_t ticks;
    int64_t instructions;
    int64_t instruction_bias;
} OzzClock;

void ozz_clock_save(OzzClock *saved);
void ozz_clock_restore(const OzzClock *saved);

/* Lets time pass at once, and fires what falls due. KVM's TSC cannot. */
bool ozz_clock_skip(int64_t nanoseconds, int64_t ticks);

/* While this is not 0, idle time is skipped. Under -icount it always is. */
void ozz_clock_set_idle_rate(int64_t ticks_per_ms);

/* No vCPU can run. False if the time until the next timer must be waited for.
 */
bool ozz_clock_skip_to_next_timer(void);

#endif
