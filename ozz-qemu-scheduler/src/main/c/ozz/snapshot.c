/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "sysemu/runstate.h"
#include "clock.h"
#include "cpu-state.h"
#include "device-state.h"
#include "migration-state.h"
#include "ozz_hypercall.h"
#include "pages.h"
#include "points.h"
#include "snapshot.h"
#include "timers.h"
#include "turns.h"
#include "user-memory.h"

enum { CHECKPOINT_TAKEN, CHECKPOINT_REWOUND };

typedef struct Checkpoint {
    uint64_t call;
    OzzClock clock;
    OzzSuspension suspension;
    OzzPoints points;
    /* With one TCG thread: */
    OzzTurn turn;
    OzzTimers timers;
    OzzDeviceState devices;
    OzzCpuState cpus;
    /* With a thread for each vCPU, as under KVM: */
    OzzMigrationState migration;
} Checkpoint;

typedef struct Request Request;
struct Request {
    /* Returns the number of pages copied. */
    size_t (*action)(const Request *request);
    unsigned level;
    uint64_t call;
    OzzCost *total;
};

static const OzzChannel *channel;
static Checkpoint checkpoints[OZZ_SNAPSHOT_LEVELS];
static unsigned levels_taken;
static Request pending;
static QEMUBH *pending_bh;
static OzzCost rewind_total, checkpoint_total, latest;

static void resume_at(const Checkpoint *saved, int64_t result)
{
    ozz_guest_answer(saved->call, result);
    /* The copying took no guest time. */
    ozz_clock_restore(&saved->clock);
}

static size_t take_checkpoint(const Request *request)
{
    Checkpoint *saved = &checkpoints[request->level];
    size_t pages = 0;

    ozz_clock_save(&saved->clock);
    if (ozz_turns_enabled()) {
        ozz_turn_save(&saved->turn);
        ozz_timers_save(&saved->timers);
        ozz_device_state_save(&saved->devices);
        ozz_cpu_state_save(&saved->cpus);
    } else {
        ozz_migration_state_save(&saved->migration);
    }
    ozz_suspension_save(&saved->suspension);
    ozz_points_save(&saved->points);
    if (request->level == 0) {
        ozz_pages_save_base(channel);
    } else {
        pages = ozz_pages_save_overlay();
    }
    saved->call = request->call;
    levels_taken = request->level + 1;

    resume_at(saved, CHECKPOINT_TAKEN);
    return pages;
}

static size_t rewind_to_checkpoint(const Request *request)
{
    const Checkpoint *saved = &checkpoints[request->level];
    size_t pages;

    /* First, so that the timers are set against the time that they knew. */
    ozz_clock_restore(&saved->clock);
    if (ozz_turns_enabled()) {
        ozz_turn_restore(&saved->turn);
        ozz_timers_restore(&saved->timers);
        ozz_device_state_restore(&saved->devices);
        ozz_cpu_state_restore(&saved->cpus);
    } else {
        ozz_migration_state_restore(&saved->migration);
    }
    ozz_suspension_restore(&saved->suspension);
    ozz_points_restore(&saved->points);
    ozz_user_memory_stop();
    pages = request->level == 0 ? ozz_pages_restore_base()
                                : ozz_pages_restore_overlay();
    levels_taken = request->level + 1;

    resume_at(saved, CHECKPOINT_REWOUND);
    return pages;
}

/* No vCPU is running. */
static void serve_pending(void)
{
    Request request = pending;
    int64_t start = get_clock();

    /* The host's restore may have overtaken it. */
    if (!request.action) {
        return;
    }
    pending.action = NULL;
    latest = (OzzCost){.count = 1, .pages = request.action(&request)};
    latest.nanoseconds = get_clock() - start;
    if (request.total) {
        request.total->count++;
        request.total->nanoseconds += latest.nanoseconds;
        request.total->pages += latest.pages;
    }
}

static void serve_between_turns(CPUState *cpu, run_on_cpu_data unused)
{
    serve_pending();
}

static void serve_in_main_loop(void *unused)
{
    vm_stop(RUN_STATE_PAUSED);
    serve_pending();
    vm_start();
}

static bool submit(Request request)
{
    if (pending.action) {
        return false;
    }
    pending = request;
    if (ozz_turns_enabled()) {
        async_run_on_cpu(first_cpu, serve_between_turns, RUN_ON_CPU_NULL);
    } else {
        qemu_bh_schedule(pending_bh);
    }
    return true;
}

static Request rewind_request(unsigned level)
{
    return (Request){rewind_to_checkpoint, level, .total = &rewind_total};
}

void ozz_snapshot_init(const OzzChannel *shared)
{
    channel = shared;
    pending_bh = qemu_bh_new(serve_in_main_loop, NULL);
    if (ozz_turns_enabled()) {
        ozz_device_state_init();
    }
}

bool ozz_snapshot_request_checkpoint(uint64_t level, uint64_t call)
{
    /* Level 0 is the host's way out of any state, so nothing replaces it. */
    uint64_t allowed = levels_taken == 0 ? 0 : 1;

    return level == allowed &&
           submit((Request){take_checkpoint, level, call,
                            level == 0 ? NULL : &checkpoint_total});
}

bool ozz_snapshot_request_rewind(uint64_t level)
{
    return level < levels_taken && submit(rewind_request(level));
}

static void restore_now(CPUState *cpu, run_on_cpu_data cost)
{
    pending = rewind_request(0);
    serve_pending();
    *(OzzCost *)cost.host_ptr = latest;
}

bool ozz_snapshot_restore(OzzCost *cost)
{
    if (levels_taken == 0) {
        return false;
    }
    if (ozz_turns_enabled()) {
        run_on_cpu(first_cpu, restore_now, RUN_ON_CPU_HOST_PTR(cost));
    } else {
        vm_stop(RUN_STATE_PAUSED);
        restore_now(first_cpu, RUN_ON_CPU_HOST_PTR(cost));
        vm_start();
    }
    return true;
}

OzzCost ozz_snapshot_rewind_total(void)
{
    return rewind_total;
}

OzzCost ozz_snapshot_checkpoint_total(void)
{
    return checkpoint_total;
}
