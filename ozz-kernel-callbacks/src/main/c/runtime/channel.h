/* SPDX-License-Identifier: GPL-2.0 */
/* The memory that is shared with the host, and the doorbell. */
#ifndef OZZ_RUNTIME_CHANNEL_H
#define OZZ_RUNTIME_CHANNEL_H

#include "ozz_protocol.h"
#include <linux/types.h>

#define OZZ_SERIAL_IRQ 4

extern struct ozz_channel *ozz_channel;

static inline void *ozz_channel_at(u64 offset)
{
	return (void *)ozz_channel + offset;
}

void ozz_channel_announce(enum ozz_state state);
void ozz_channel_wait(void);
void __noreturn ozz_fail(const char *reason);

#endif
