/* SPDX-License-Identifier: Apache-2.0 */
/* Calls into the kernel runtime. */
#ifndef EXECUTOR_CONTROL_H
#define EXECUTOR_CONTROL_H

#include "ozz_control.h"

static inline long control(enum ozz_control_op op, ozz_word a, ozz_word b, ozz_word c)
{
	register ozz_word r10 __asm__("r10") = b;
	register ozz_word r8 __asm__("r8") = c;
	long number = OZZ_CONTROL_SYSCALL, answer = OZZ_CONTROL_MAGIC;

	__asm__ volatile("syscall"
			 : "+a"(number), "+D"(answer)
			 : "S"((long)op), "d"(a), "r"(r10), "r"(r8)
			 : "rcx", "r11", "memory");
	return answer;
}

/* Stops the guest with a fault of ozz's own, which names errno too. */
_Noreturn void fail(const char *what);

/* For the executor's own set-up, which must work. */
static inline void must(long result, const char *what)
{
	if (result < 0)
		fail(what);
}

#endif
