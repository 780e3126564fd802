/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "cpu-state.h"

void ozz_cpu_state_save(OzzCpuState *saved)
{
    CPUState *cpu;

    CPU_FOREACH (cpu) {
        typeof(&saved->cpu[0]) to = &saved->cpu[cpu->cpu_index];

        to->env = *cpu->env_ptr;
        to->halted = cpu->halted;
        to->interrupt_request = cpu->interrupt_request;
        to->exception_index = cpu->exception_index;
    }
}

/* The debug registers point at objects that may have been freed since. */
static void rebuild_breakpoints(CPUState *cpu)
{
    CPUX86State *env = cpu->env_ptr;
    target_ulong dr7 = env->dr[7];

    cpu_breakpoint_remove_all(cpu, BP_CPU);
    cpu_watchpoint_remove_all(cpu, BP_CPU);
    cpu->watchpoint_hit = NULL;
    memset(env->cpu_breakpoint, 0, sizeof(env->cpu_breakpoint));
    env->dr[7] = dr7 & ~(DR7_GLOBAL_BP_MASK | DR7_LOCAL_BP_MASK);
    cpu_x86_update_dr7(env, dr7);
}

void ozz_cpu_state_restore(const OzzCpuState *saved)
{
    CPUState *cpu;

    CPU_FOREACH (cpu) {
        typeof(&saved->cpu[0]) from = &saved->cpu[cpu->cpu_index];

        *cpu->env_ptr = from->env;
        cpu->halted = from->halted;
        cpu->interrupt_request = from->interrupt_request;
        cpu->exception_index = from->exception_index;
        cpu->cflags_next_tb = -1;
        rebuild_breakpoints(cpu);
    }
}
