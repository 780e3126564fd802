/* SPDX-License-Identifier: GPL-2.0-only */
/* Checkpoints of the whole machine, and rewinding to them. */
#ifndef HW_OZZ_SNAPSHOT_H
#define HW_OZZ_SNAPSHOT_H

#include "guest-memory.h"

/* The sum over @count checkpoints or rewinds. */
typedef struct OzzCost {
    uint64_t count;
    uint64_t nanoseconds;
    uint64_t pages;
} OzzCost;

void ozz_snapshot_init(const OzzChannel *channel);

/*
 * The guest's requests. False if refused; otherwise the work is done as soon
 * as no vCPU runs, and the checkpoint's hypercall at @call is answered then.
 */
bool ozz_snapshot_request_checkpoint(uint64_t level, uint64_t call);
bool ozz_snapshot_request_rewind(uint64_t level);

/* Rewinds to level 0 from the main loop. False if there is no such level. */
bool ozz_snapshot_restore(OzzCost *cost);

OzzCost ozz_snapshot_rewind_total(void);

/* Leaves out level 0, which is taken once and costs far more. */
OzzCost ozz_snapshot_checkpoint_total(void);

#endif
