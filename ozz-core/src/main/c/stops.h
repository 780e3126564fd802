/* SPDX-License-Identifier: Apache-2.0 */
/* Describes a stopped task to the host. Each function returns whether there is room for more. */
#ifndef EXECUTOR_STOPS_H
#define EXECUTOR_STOPS_H

#include <stdbool.h>
#include <sys/types.h>

#include "ozz_protocol.h"

bool log_stop(enum ozz_stop_kind kind, pid_t task, ozz_word value);
bool log_execution(pid_t task);
bool log_entry(pid_t task);
bool log_return(pid_t task);

#endif
