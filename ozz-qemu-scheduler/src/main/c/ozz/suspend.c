/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "hooks.h"
#include "suspend.h"

static OzzSuspension current;

bool ozz_cpu_is_suspended(CPUState *cpu)
{
    /* Without the device, a machine may have any number of vCPUs. */
    return cpu->cpu_index < OZZ_MAX_CPUS && current.suspended[cpu->cpu_index];
}

static bool is_last_unsuspended(CPUState *cpu)
{
    CPUState *other;

    CPU_FOREACH (other) {
        if (other != cpu && !ozz_cpu_is_suspended(other)) {
            return false;
        }
    }
    return true;
}

bool ozz_suspend(CPUState *cpu)
{
    if (current.permit[cpu->cpu_index]) {
        current.permit[cpu->cpu_index] = false;
        return true;
    }
    if (is_last_unsuspended(cpu)) {
        return false;
    }
    current.suspended[cpu->cpu_index] = true;
    cpu_exit(cpu);
    return true;
}

bool ozz_resume(uint64_t index)
{
    CPUState *cpu = index < OZZ_MAX_CPUS ? qemu_get_cpu(index) : NULL;

    if (!cpu) {
        return false;
    }
    if (!current.suspended[index]) {
        current.permit[index] = true;
        return true;
    }
    current.suspended[index] = false;
    if (!qemu_cpu_is_self(cpu)) {
        qemu_cpu_kick(cpu);
    }
    return true;
}

void ozz_suspension_clear_permits(void)
{
    memset(current.permit, 0, sizeof(current.permit));
}

void ozz_suspension_save(OzzSuspension *saved)
{
    *saved = current;
}

void ozz_suspension_restore(const OzzSuspension *saved)
{
    current = *saved;
}
