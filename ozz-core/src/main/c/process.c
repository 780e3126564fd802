// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <cpuid.h>
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

#include "descriptors.h"
#include "process.h"

#define CLONE3_WORDS 32
#define EXTENDED_FEATURES 7
#define RESERVED_KEY 15

/* In assembly, since the child may have any stack, or none. */
static long spawn(long number, ozz_word a, ozz_word b, ozz_word c, ozz_word d, ozz_word e)
{
	static const struct timespec nap = { .tv_nsec = 150000000 };
	register ozz_word r10 __asm__("r10") = d;
	register ozz_word r8 __asm__("r8") = e;

	__asm__ volatile("syscall\n"
			 "test %%rax, %%rax\n"
			 "jnz 2f\n"
			 "mov %%rbx, %%rdi\n"
			 "xor %%esi, %%esi\n"
			 "mov %[sleep], %%eax\n"
			 "syscall\n"
			 "1: xor %%edi, %%edi\n"
			 "mov %[leave], %%eax\n"
			 "syscall\n"
			 "jmp 1b\n"
			 "2:"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8),
			   "b"(&nap), [sleep] "i"(SYS_nanosleep), [leave] "i"(SYS_exit)
			 : "rcx", "r11", "memory", "cc");
	return number < 0 ? fail_with(-number) : number;
}

long clone_sleeper(ozz_word flags, ozz_word stack_top, ozz_word parent_id, ozz_word child_id,
		   ozz_word thread_storage)
{
	return spawn(SYS_clone, flags & ~CLONE_VM, stack_top, parent_id, child_id, thread_storage);
}

long clone3_sleeper(const void *arguments, ozz_word size)
{
	/* The flags come first. */
	ozz_word copy[CLONE3_WORDS] = { 0 };

	if (size > sizeof(copy))
		return fail_with(E2BIG);
	memcpy(copy, arguments, size);
	copy[0] &= ~CLONE_VM;
	return spawn(SYS_clone3, (ozz_word)copy, size, 0, 0, 0);
}

long set_protection_key(ozz_word key, ozz_word rights)
{
	unsigned int a, b, features, d, all_rights, shift = key % 16 * 2;

	if (!__get_cpuid_count(EXTENDED_FEATURES, 0, &a, &b, &features, &d) ||
	    !(features & bit_OSPKE))
		return fail_with(ENOSYS);
	if (key % 16 == RESERVED_KEY)
		return fail_with(EINVAL);
	__asm__ volatile("rdpkru" : "=a"(all_rights), "=d"(d) : "c"(0));
	all_rights = (all_rights & ~(3U << shift)) | (rights & 3) << shift;
	__asm__ volatile("wrpkru" : : "a"(all_rights), "c"(0), "d"(0) : "memory");
	return 0;
}
