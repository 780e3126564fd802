/* SPDX-License-Identifier: GPL-2.0 */
/* What the runtime offers to modules: functions that a program can call. */
#ifndef OZZ_MODULE_H
#define OZZ_MODULE_H

/*
 * A routine is called like a system call, but nothing else is traced with it,
 * so its profile holds its own accesses alone. It returns its value whole:
 * a negative one is no error.
 */
typedef long (*ozz_routine)(long a, long b, long c);

/**
 * ozz_register_routine() - Let programs call a function.
 * @name: What programs call it: its first 8 bytes are its id.
 * @routine: Must stay loaded.
 *
 * Return: 0, -EEXIST, or -ENOSPC past 256 routines.
 */
int ozz_register_routine(const char *name, ozz_routine routine);

#endif
