/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel functions that a program can call by name; see <ozz/module.h>. */
#ifndef OZZ_RUNTIME_ROUTINES_H
#define OZZ_RUNTIME_ROUTINES_H

#include <linux/types.h>
#include <ozz/module.h>

/* NULL if no routine has that id. */
ozz_routine ozz_find_routine(u64 id);

#endif
