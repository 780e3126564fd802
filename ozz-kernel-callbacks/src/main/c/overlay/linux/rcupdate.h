/* SPDX-License-Identifier: GPL-2.0 */
#include_next <linux/rcupdate.h>

/* Unguarded: the real header defines this late, after including itself again. */
#ifdef smp_mb__after_unlock_lock
#undef smp_mb__after_unlock_lock
#define smp_mb__after_unlock_lock() ozz_barrier(mb, "")
#endif
