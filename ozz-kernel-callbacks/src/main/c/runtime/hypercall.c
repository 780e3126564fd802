// SPDX-License-Identifier: GPL-2.0
#include <linux/irqflags.h>
#include <linux/smp.h>
#include <asm/io.h>

#include "hypercall.h"

/* Some operations finish just after the port write. */
#define UNANSWERED S64_MAX

/* Context: Any. The request lives in the image, whose addresses fit the port. */
long ozz_hypercall(enum ozz_hypercall_op op, u64 a, u64 b, u64 c)
{
	static struct ozz_hypercall requests[OZZ_THREADS];
	struct ozz_hypercall *request;
	unsigned long flags;
	long result;

	raw_local_irq_save(flags);
	request = &requests[raw_smp_processor_id()];
	*request = (struct ozz_hypercall){ OZZ_HYPERCALL_MAGIC, op, { a, b, c }, UNANSWERED };
	barrier();
	outl((unsigned long)request - __START_KERNEL_map + phys_base, OZZ_HYPERCALL_PORT);
	while ((result = READ_ONCE(request->result)) == UNANSWERED)
		cpu_relax();
	barrier();
	raw_local_irq_restore(flags);
	return result;
}
