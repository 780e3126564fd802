/* SPDX-License-Identifier: GPL-2.0-only */
/* Which vCPUs are suspended. The BQL guards all of it. */
#ifndef HW_OZZ_SUSPEND_H
#define HW_OZZ_SUSPEND_H

#define OZZ_MAX_CPUS 8

typedef struct OzzSuspension {
    bool suspended[OZZ_MAX_CPUS];
    /* A resume that came before its suspend. */
    bool permit[OZZ_MAX_CPUS];
} OzzSuspension;

/* False if no other vCPU would be left to resume @cpu. */
bool ozz_suspend(CPUState *cpu);

/* False if there is no such vCPU. */
bool ozz_resume(uint64_t index);

void ozz_suspension_clear_permits(void);
void ozz_suspension_save(OzzSuspension *saved);
void ozz_suspension_restore(const OzzSuspension *saved);

#endif
