/* SPDX-License-Identifier: Apache-2.0 */
/* Pseudo-calls that open a file whose name they put together. */
#ifndef EXECUTOR_OPENING_H
#define EXECUTOR_OPENING_H

#include "ozz_protocol.h"

long open_device(ozz_word pattern, ozz_word id, ozz_word flags);
long open_in_procfs(int task, const char *name);
long open_terminal(int master, int flags);

#endif
