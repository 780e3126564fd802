/* SPDX-License-Identifier: GPL-2.0 */
/* The runtime's locks. The kernel's own are instrumented, and a parked thread may hold them. */
#ifndef OZZ_RUNTIME_LOCK_H
#define OZZ_RUNTIME_LOCK_H

#include <linux/atomic.h>
#include <linux/irqflags.h>
#include <asm/processor.h>

static inline unsigned long ozz_lock(bool *locked)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	while (arch_xchg(locked, true))
		cpu_relax();
	return flags;
}

static inline void ozz_unlock(bool *locked, unsigned long flags)
{
	smp_store_release(locked, false);
	raw_local_irq_restore(flags);
}

#endif
