/* SPDX-License-Identifier: GPL-2.0 */
/* The guest's side of ozz_hypercall.h. */
#ifndef OZZ_RUNTIME_HYPERCALL_H
#define OZZ_RUNTIME_HYPERCALL_H

#include "ozz_hypercall.h"
#include <linux/types.h>

long ozz_hypercall(enum ozz_hypercall_op op, u64 a, u64 b, u64 c);

#endif
