/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers of TCG vCPUs, copied as they lie in memory. */
#ifndef HW_OZZ_CPU_STATE_H
#define HW_OZZ_CPU_STATE_H

#include "cpu.h"
#include "suspend.h"

typedef struct OzzCpuState {
    struct {
        CPUX86State env;
        uint32_t halted;
        uint32_t interrupt_request;
        int32_t exception_index;
    } cpu[OZZ_MAX_CPUS];
} OzzCpuState;

void ozz_cpu_state_save(OzzCpuState *saved);
void ozz_cpu_state_restore(const OzzCpuState *saved);

#endif
