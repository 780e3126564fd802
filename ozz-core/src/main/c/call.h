/* SPDX-License-Identifier: Apache-2.0 */
/* Makes one call of a program: its memory, the call itself, and its results. */
#ifndef EXECUTOR_CALL_H
#define EXECUTOR_CALL_H

#include <stdbool.h>

#include "ozz_control.h"

/* The results that calls pass to each other. */
extern struct ozz_slot slots[OZZ_MAX_SLOTS];

void write_arguments(const struct ozz_call *call);

/* Returns whether this thread goes on with the script. */
bool make_call(const struct ozz_call *call, ozz_word index, enum ozz_role role);

/* A signal handler: programs unmap their own data, and that is no error. */
void recover_from_fault(int signal);

#endif
