/* SPDX-License-Identifier: GPL-2.0-only */
/* Snapshots of guest memory. No vCPU may be running. */
#ifndef HW_OZZ_PAGES_H
#define HW_OZZ_PAGES_H

#include "guest-memory.h"

/* Level 0: copies all but the channel, and starts to track writes. Call once.
 */
void ozz_pages_save_base(const OzzChannel *channel);

/* Level 1: copies what was written since the last save or restore. */
size_t ozz_pages_save_overlay(void);

/* These two, like the one above, return how many pages they copied. */
size_t ozz_pages_restore_base(void);
size_t ozz_pages_restore_overlay(void);

#endif
