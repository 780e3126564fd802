/* SPDX-License-Identifier: GPL-2.0-only */
/* Logs the user memory that the guest's kernel reads and writes. */
#ifndef HW_OZZ_USER_MEMORY_H
#define HW_OZZ_USER_MEMORY_H

#include "guest-memory.h"

/*
 * Brings the log at @offset of the channel up to date, and starts it if it is
 * new. The calling thread's own accesses are left out.
 */
bool ozz_user_memory_flush(const OzzChannel *channel, uint64_t offset,
                           uint64_t words);

void ozz_user_memory_stop(void);

/* An access is about to happen. True if it is of the kind that is logged. */
bool ozz_user_memory_log(CPUState *cpu, uint64_t address, int size,
                         MMUAccessType type, int mmu_index, uint64_t physical);

#endif
