/* SPDX-License-Identifier: Apache-2.0 */
/* The kernel operations whose cost `ozz bench` compares between kernels. */
#ifndef EXECUTOR_OPERATIONS_H
#define EXECUTOR_OPERATIONS_H

#include "ozz_protocol.h"

/* Returns the TSC cycles that @rounds of the operation took, or -1. */
long time_operation(enum ozz_operation operation, ozz_word rounds);

#endif
