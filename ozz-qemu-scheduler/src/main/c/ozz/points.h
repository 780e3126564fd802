/* SPDX-License-Identifier: GPL-2.0-only */
/* The interleaving points of the current test, and how often each was passed.
 */
#ifndef HW_OZZ_POINTS_H
#define HW_OZZ_POINTS_H

#include "guest-memory.h"
#include "ozz_plan.h"

typedef struct OzzPoints {
    size_t count;
    struct {
        struct ozz_point point;
        uint64_t passes;
    } entry[OZZ_MAX_POINTS];
} OzzPoints;

/* OZZ_HC_LOAD_TEST. False, with nothing changed, if anything is amiss. */
bool ozz_points_load(const OzzChannel *channel, uint64_t offset,
                     uint64_t buffer, uint64_t buffer_size);

/* OZZ_HC_REACHED. Of points that are due together, the first is named. */
int64_t ozz_points_reached(uint64_t thread, uint64_t site, uint64_t when);

void ozz_points_save(OzzPoints *saved);
void ozz_points_restore(const OzzPoints *saved);

#endif
