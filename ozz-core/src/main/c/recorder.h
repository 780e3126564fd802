/* SPDX-License-Identifier: Apache-2.0 */
/* Runs a user's own program under ptrace, and logs its system calls. */
#ifndef EXECUTOR_RECORDER_H
#define EXECUTOR_RECORDER_H

#include "image.h"

void record_program(struct image program, long most_calls, long most_seconds, long busy_seconds);

#endif
