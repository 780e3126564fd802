/* SPDX-License-Identifier: GPL-2.0-only */
/* Spares the main loop the wake-ups that it does not need. */
#ifndef HW_OZZ_WAKEUPS_H
#define HW_OZZ_WAKEUPS_H

/* Not for -icount, under which the main loop ignores the guest's timers. */
void ozz_wakeups_watch(void);

#endif
