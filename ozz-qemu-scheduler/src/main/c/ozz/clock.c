/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "sysemu/cpu-timers.h"
#include "sysemu/tcg.h"
#include "softmmu/timers-state.h"
#include "clock.h"

static int64_t idle_ticks_per_ms;

static TimersState *lock_time(void)
{
    seqlock_write_lock(&timers_state.vm_clock_seqlock,
                       &timers_state.vm_clock_lock);
    return &timers_state;
}

static void unlock_time(void)
{
    seqlock_write_unlock(&timers_state.vm_clock_seqlock,
                         &timers_state.vm_clock_lock);
}

void ozz_clock_save(OzzClock *saved)
{
    saved->nanoseconds = cpu_get_clock();
    saved->ticks = cpu_get_ticks();
    saved->instructions = timers_state.qemu_icount;
    saved->instruction_bias = timers_state.qemu_icount_bias;
}

void ozz_clock_restore(const OzzClock *saved)
{
    TimersState *time = lock_time();

    time->cpu_clock_offset = saved->nanoseconds;
    time->cpu_ticks_offset = saved->ticks;
    if (time->cpu_ticks_enabled) {
        time->cpu_clock_offset -= get_clock();
        time->cpu_ticks_offset -= cpu_get_host_ticks();
    }
    /* QEMU would otherwise keep the TSC from going back. */
    time->cpu_ticks_prev = saved->ticks;
    qatomic_set_i64(&time->qemu_icount, saved->instructions);
    qatomic_set_i64(&time->qemu_icount_bias, saved->instruction_bias);
    unlock_time();
}

bool ozz_clock_skip(int64_t nanoseconds, int64_t ticks)
{
    TimersState *time;

    if (!tcg_enabled()) {
        return false;
    }
    time = lock_time();
    if (icount_enabled()) {
        qatomic_set_i64(&time->qemu_icount_bias,
                        time->qemu_icount_bias + nanoseconds);
    } else {
        time->cpu_clock_offset += nanoseconds;
        time->cpu_ticks_offset += ticks;
    }
    unlock_time();
    qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
    qemu_clock_notify(QEMU_CLOCK_VIRTUAL);
    return true;
}

void ozz_clock_set_idle_rate(int64_t ticks_per_ms)
{
    idle_ticks_per_ms = ticks_per_ms;
}

bool ozz_clock_skip_to_next_timer(void)
{
    int64_t wait = timerlist_deadline_ns(main_loop_tlg.tl[QEMU_CLOCK_VIRTUAL]);
    TimersState *time;

    if (wait < 0) {
        return false;
    }
    if (!icount_enabled()) {
        wait = MIN(wait, NANOSECONDS_PER_SECOND);
        return idle_ticks_per_ms &&
               ozz_clock_skip(wait, wait * idle_ticks_per_ms / SCALE_MS);
    }
    time = lock_time();
    qatomic_set_i64(&time->qemu_icount_bias, time->qemu_icount_bias + wait);
    unlock_time();
    return true;
}
