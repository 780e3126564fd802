/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * QEMU's round-robin loop moves to the next vCPU whenever another thread kicks
 * it, so the host's timing leaks into the guest even under -icount. Here a
 * turn ends only for a reason inside the guest: the vCPU pauses, halts, is
 * suspended, or uses up a slice of virtual time.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "cpu.h"
#include "sysemu/cpu-timers.h"
#include "sysemu/runstate.h"
#include "sysemu/tcg.h"
#include "accel/tcg/tcg-accel-ops.h"
#include "accel/tcg/tcg-accel-ops-icount.h"
#include "clock.h"
#include "turns.h"

#define SLICE_NS (4 * SCALE_MS)

static OzzTurn turn;
static QEMUTimer *slice_timer;

static void start_slice(void)
{
    timer_mod(slice_timer, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + SLICE_NS);
}

static void end_slice(void *unused)
{
    turn.over = true;
    cpu_exit(turn.cpu);
}

void ozz_turns_init(void)
{
    if (tcg_enabled() && !qemu_tcg_mttcg_enabled()) {
        turn.cpu = first_cpu;
        slice_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, end_slice, NULL);
    }
}

bool ozz_turns_enabled(void)
{
    return slice_timer;
}

static bool is_runnable(CPUState *cpu)
{
    return (!cpu->halted || (cpu->interrupt_request && cpu_has_work(cpu))) &&
           cpu_can_run(cpu);
}

static CPUState *after(CPUState *cpu)
{
    return CPU_NEXT(cpu) ?: first_cpu;
}

bool ozz_turns_uncontested(void)
{
    if (!ozz_turns_enabled()) {
        return false;
    }
    /* Without the BQL, but a stale answer lasts only until the next pause. */
    for (CPUState *cpu = after(turn.cpu); cpu != turn.cpu; cpu = after(cpu)) {
        if (is_runnable(cpu)) {
            return false;
        }
    }
    return true;
}

/* Gives the turn to a vCPU that can use it, if there is one. */
static bool choose_cpu(void)
{
    CPUState *first = turn.over ? after(turn.cpu) : turn.cpu;
    CPUState *cpu = first;

    do {
        if (is_runnable(cpu)) {
            turn = (OzzTurn){.cpu = cpu};
            return true;
        }
        cpu = after(cpu);
    } while (cpu != first);
    return false;
}

static void run(CPUState *cpu)
{
    int reason;

    current_cpu = cpu;
    if (!timer_pending(slice_timer)) {
        start_slice();
    }

    qemu_mutex_unlock_iothread();
    if (icount_enabled()) {
        icount_prepare_for_run(cpu);
    }
    reason = tcg_cpus_exec(cpu);
    if (icount_enabled()) {
        icount_process_data(cpu);
    }
    qemu_mutex_lock_iothread();

    if (reason == EXCP_DEBUG) {
        cpu_handle_guest_debug(cpu);
    } else if (reason != EXCP_INTERRUPT) {
        turn.over = true;
    }
}

static bool has_queued_work(void)
{
    CPUState *cpu;

    CPU_FOREACH (cpu) {
        if (cpu->stop || !cpu_work_list_empty(cpu)) {
            return true;
        }
    }
    return false;
}

static void idle(void)
{
    if (runstate_is_running() && ozz_clock_skip_to_next_timer()) {
        /* Timers may never wake a vCPU, and the main loop must still run. */
        qemu_mutex_unlock_iothread();
        sched_yield();
        qemu_mutex_lock_iothread();
    } else if (!has_queued_work()) {
        qemu_cond_wait_iothread(first_cpu->halt_cond);
    }
}

void ozz_turns_run(void)
{
    CPUState *cpu;

    current_cpu = first_cpu;
    for (;;) {
        CPU_FOREACH (cpu) {
            qemu_wait_io_event_common(cpu);
        }
        if (icount_enabled()) {
            qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
        }
        if (choose_cpu()) {
            run(turn.cpu);
        } else {
            idle();
        }
    }
}

void ozz_turn_save(OzzTurn *saved)
{
    /* A slice that was nearly over would end in every run from here. */
    start_slice();
    *saved = turn;
}

void ozz_turn_restore(const OzzTurn *saved)
{
    turn = *saved;
}
