/* SPDX-License-Identifier: GPL-2.0 */
/*
 * x86 code does not show its barriers, so the overlay marks them for the pass.
 * A mark is a comment in inline assembly: it costs nothing where the pass does
 * not run.
 */
#ifndef OZZ_MARK_H
#define OZZ_MARK_H

#define OZZ_MARK(name) "/* ozz:" #name " */ "

#define ozz_barrier(name, instruction) \
	__asm__ __volatile__(OZZ_MARK(name) instruction ::: "memory", "cc")

/* Keeps the compiler from merging an access with a twin on another line. */
#define ozz_keep() ozz_barrier(keep, "")

#endif
