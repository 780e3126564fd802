/* SPDX-License-Identifier: GPL-2.0 */
/* The tests behind the memory entries of never_reordered.def. */
#ifndef OZZ_RUNTIME_NEVER_REORDERED_H
#define OZZ_RUNTIME_NEVER_REORDERED_H

#include <linux/types.h>

bool ozz_never_reordered(unsigned long address);

/* Whether the runtime may read @address on its own account. */
bool ozz_is_ordinary_memory(unsigned long address);

#endif
