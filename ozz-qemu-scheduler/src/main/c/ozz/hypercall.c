/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "cpu.h"
#include "sysemu/hw_accel.h"
#include "qemu/timer.h"
#include "clock.h"
#include "hypercall.h"
#include "ozz_hypercall.h"
#include "points.h"
#include "snapshot.h"
#include "suspend.h"
#include "user-memory.h"

/* Not a result: the call is answered later, or never. */
#define DEFERRED INT64_MAX

static int64_t unless_refused(bool accepted, int64_t result)
{
    return accepted ? result : OZZ_HYPERCALL_REFUSED;
}

static bool load_test(const OzzChannel *channel, const ozz_word *arg)
{
    if (!ozz_points_load(channel, arg[0], arg[1], arg[2])) {
        return false;
    }
    ozz_suspension_clear_permits();
    return true;
}

static bool skip_time(ozz_word milliseconds, ozz_word cycles_per_ms)
{
    return milliseconds <= OZZ_LONGEST_SKIP_MS &&
           cycles_per_ms <= OZZ_MOST_CYCLES_PER_MS &&
           ozz_clock_skip(milliseconds * SCALE_MS,
                          milliseconds * cycles_per_ms);
}

static bool skip_idle_time(ozz_word cycles_per_ms)
{
    if (cycles_per_ms > OZZ_MOST_CYCLES_PER_MS) {
        return false;
    }
    ozz_clock_set_idle_rate(cycles_per_ms);
    return true;
}

static int64_t dispatch(const OzzChannel *channel,
                        const struct ozz_hypercall *call, uint64_t address)
{
    const ozz_word *arg = call->arg;

    switch (call->op) {
    case OZZ_HC_HELLO:
        return OZZ_HYPERCALL_VERSION;
    case OZZ_HC_LOAD_TEST:
        return unless_refused(load_test(channel, arg), 0);
    case OZZ_HC_REACHED:
        return ozz_points_reached(arg[0], arg[1], arg[2]);
    case OZZ_HC_SUSPEND:
        return unless_refused(ozz_suspend(current_cpu), 0);
    case OZZ_HC_RESUME:
        return unless_refused(ozz_resume(arg[0]), 0);
    case OZZ_HC_CHECKPOINT:
        return unless_refused(ozz_snapshot_request_checkpoint(arg[0], address),
                              DEFERRED);
    case OZZ_HC_REWIND:
        return unless_refused(ozz_snapshot_request_rewind(arg[0]), DEFERRED);
    case OZZ_HC_SKIP_TIME:
        return unless_refused(skip_time(arg[0], arg[1]), 0);
    case OZZ_HC_SKIP_IDLE_TIME:
        return unless_refused(skip_idle_time(arg[0]), 0);
    case OZZ_HC_LOG_USER_MEMORY:
        return unless_refused(ozz_user_memory_flush(channel, arg[0], arg[1]),
                              0);
    default:
        return OZZ_HYPERCALL_REFUSED;
    }
}

static bool called_by_kernel(void)
{
    if (!current_cpu) {
        return false;
    }
    cpu_synchronize_state(current_cpu);
    return (current_cpu->env_ptr->hflags & HF_CPL_MASK) == 0;
}

/*
 * A stray write gets no answer, not even a refusal: its address could be any
 * memory of the guest's kernel.
 */
static void port_write(void *channel, hwaddr port, uint64_t address,
                       unsigned size)
{
    struct ozz_hypercall call;
    int64_t result;

    if (!called_by_kernel() || !ozz_guest_is_ram(address, sizeof(call))) {
        return;
    }
    cpu_physical_memory_read(address, &call, sizeof(call));
    if (call.magic != OZZ_HYPERCALL_MAGIC) {
        return;
    }
    result = dispatch(channel, &call, address);
    if (result != DEFERRED) {
        ozz_guest_answer(address, result);
    }
}

static uint64_t port_read(void *channel, hwaddr port, unsigned size)
{
    return UINT32_MAX;
}

/* The structures of the protocol are read without swapping bytes. */
QEMU_BUILD_BUG_ON(HOST_BIG_ENDIAN);

const MemoryRegionOps ozz_hypercall_ops = {
    .read = port_read,
    .write = port_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = {.min_access_size = 4, .max_access_size = 4},
};
