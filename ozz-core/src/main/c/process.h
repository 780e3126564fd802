/* SPDX-License-Identifier: Apache-2.0 */
/* Pseudo-calls that make a process, or change this thread's registers. */
#ifndef EXECUTOR_PROCESS_H
#define EXECUTOR_PROCESS_H

#include "ozz_protocol.h"

/* The child shares no memory, and only sleeps for a moment and exits. */
long clone_sleeper(ozz_word flags, ozz_word stack_top, ozz_word parent_id, ozz_word child_id,
		   ozz_word thread_storage);
long clone3_sleeper(const void *arguments, ozz_word size);

long set_protection_key(ozz_word key, ozz_word rights);

#endif
