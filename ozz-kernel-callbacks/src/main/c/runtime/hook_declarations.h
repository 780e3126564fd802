/* SPDX-License-Identifier: GPL-2.0 */
/* Declares the functions that hooks.def names. */
#ifndef OZZ_RUNTIME_HOOK_DECLARATIONS_H
#define OZZ_RUNTIME_HOOK_DECLARATIONS_H

#include <linux/types.h>

#define OZZ_ENTER(function, hook) \
	void hook(unsigned long first, unsigned long second, unsigned long third);
#define OZZ_LEAVE(function, hook) void hook(void);
#define OZZ_AROUND(function, before, after)                                 \
	unsigned long before(unsigned long callee, unsigned long argument); \
	void after(unsigned long token);
#define OZZ_RESULT(function, hook) unsigned long hook(unsigned long first, unsigned long result);
#define OZZ_SKIP(function, flag) extern bool flag;
#include "hooks.def"
#undef OZZ_SKIP
#undef OZZ_RESULT
#undef OZZ_AROUND
#undef OZZ_ENTER
#undef OZZ_LEAVE

#endif
