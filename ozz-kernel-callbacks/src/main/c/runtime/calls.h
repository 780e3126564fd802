/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each call of a job from its start to its end, or until it blocks. */
#ifndef OZZ_RUNTIME_CALLS_H
#define OZZ_RUNTIME_CALLS_H

#include "ozz_control.h"
#include <linux/types.h>

void ozz_begin_call(unsigned int call, enum ozz_role role);
void ozz_stop_tracing(void);
bool ozz_end_call(unsigned int call, u64 value, u64 error);
long ozz_stand_by(void);
void ozz_call_sleeps(void);
void ozz_call_exits(void);
void ozz_end_script(void);
bool ozz_end_calls(void);

#endif
