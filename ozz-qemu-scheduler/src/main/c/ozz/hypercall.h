/* SPDX-License-Identifier: GPL-2.0-only */
/* Decodes hypercalls. Nothing that the guest passes is trusted. */
#ifndef HW_OZZ_HYPERCALL_H
#define HW_OZZ_HYPERCALL_H

#include "exec/memory.h"
#include "guest-memory.h"

/* For a region of four ports whose opaque pointer is the OzzChannel. */
extern const MemoryRegionOps ozz_hypercall_ops;

#endif
