/* SPDX-License-Identifier: GPL-2.0 */
/* Declares the functions that hooks.def names. */
#ifndef OZZ_RUNTIME_HOOK_DECLARATIONS_H
#define OZZ_RUNTIME_HOOK_DECLARATIONS_H

#include <linux/types.h>

#define OZZ_ENTER(function, hook) \
	void hook(unsigned long first, unsigned long second, unsigned long third);
#define OZZ_LEAVE(function, hook) void hook(void);
#define OZZ_SKIP(function, flag)
#include "hooks.def"
#undef OZZ_SKIP
#undef OZZ_ENTER
#undef OZZ_LEAVE

#endif
