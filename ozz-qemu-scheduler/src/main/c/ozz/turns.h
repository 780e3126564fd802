/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose turn it is, when all vCPUs share one TCG thread. */
#ifndef HW_OZZ_TURNS_H
#define HW_OZZ_TURNS_H

#include "hooks.h"

typedef struct OzzTurn {
    CPUState *cpu;
    bool over;
} OzzTurn;

/* Takes over the TCG thread, if there is only one. Call before it starts. */
void ozz_turns_init(void);

void ozz_turn_save(OzzTurn *saved);
void ozz_turn_restore(const OzzTurn *saved);

#endif
