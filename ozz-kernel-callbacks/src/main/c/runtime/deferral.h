/* SPDX-License-Identifier: GPL-2.0 */
/* Follows work from the place where a call defers it to the place where it runs. */
#ifndef OZZ_RUNTIME_DEFERRAL_H
#define OZZ_RUNTIME_DEFERRAL_H

#include <linux/types.h>

bool ozz_has_device(void);
void ozz_note_latest_call(unsigned int call);
void ozz_kernel_thread_runs(void);
void ozz_kernel_thread_stops(void);
void ozz_forget_deferred(void);

#endif
