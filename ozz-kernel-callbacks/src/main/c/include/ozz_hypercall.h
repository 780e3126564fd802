/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/*
 * Hypercalls to the patched QEMU. The guest fills a struct ozz_hypercall and
 * writes its physical address to OZZ_HYPERCALL_PORT with a 32-bit out.
 * docs/qemu-scheduler.md describes each operation.
 */
#ifndef OZZ_HYPERCALL_H
#define OZZ_HYPERCALL_H

#include "ozz_plan.h"

enum ozz_hypercall_constant {
	OZZ_HYPERCALL_PORT = 0x5a0,
	OZZ_HYPERCALL_MAGIC = 0x6f7a7a68,
	OZZ_HYPERCALL_VERSION = 3,
	OZZ_SNAPSHOT_LEVELS = 2,
	OZZ_LONGEST_SKIP_MS = 4000,
	/* No TSC is faster. */
	OZZ_MOST_CYCLES_PER_MS = 100000000,
	/* How much user memory is logged between two OZZ_HC_LOG_USER_MEMORY. */
	OZZ_USER_BYTES_PER_FLUSH = 0x10000,
	/* The result of a malformed hypercall, which changes nothing. */
	OZZ_HYPERCALL_REFUSED = -1,
};

enum ozz_hypercall_op {
	/* () -> OZZ_HYPERCALL_VERSION */
	OZZ_HC_HELLO = 1,
	/* (plan's offset in the channel, buffer's address, its size) -> 0 */
	OZZ_HC_LOAD_TEST,
	/* (thread, site, when) -> 1 + the index of the point now due, or 0 */
	OZZ_HC_REACHED,
	/* () -> 0, once the calling vCPU has been resumed */
	OZZ_HC_SUSPEND,
	/* (cpu) -> 0. If @cpu is not suspended, its next suspend returns. */
	OZZ_HC_RESUME,
	/* (level) -> 0 when taken, and 1 each time it is rewound to */
	OZZ_HC_CHECKPOINT,
	/* (level) -> returns only when refused */
	OZZ_HC_REWIND,
	/* (milliseconds, the TSC's cycles in one) -> 0, once that time has passed */
	OZZ_HC_SKIP_TIME,
	/* (the TSC's cycles in a millisecond, or 0 to stop) -> 0 */
	OZZ_HC_SKIP_IDLE_TIME,
	/* (a log's offset in the channel, its words) -> 0, once it is up to date */
	OZZ_HC_LOG_USER_MEMORY,
};

/* Some bytes of a program's memory. They follow, padded to a word. */
struct ozz_user_range {
	/* The FS base of the thread for which the kernel touched them. */
	ozz_word thread;
	ozz_word address;
	ozz_word size;
	ozz_word written;
};

struct ozz_hypercall {
	ozz_word magic;
	ozz_word op;
	ozz_word arg[3];
	long long result;
};

#endif
