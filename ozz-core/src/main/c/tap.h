/* SPDX-License-Identifier: Apache-2.0 */
/* The far end of the TAP device. Without one, the calls fail with ENOSYS. */
#ifndef EXECUTOR_TAP_H
#define EXECUTOR_TAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the device is open already. */
bool find_tap(void);

/* Makes the device, and returns its index, or 0 if the kernel cannot. */
int open_tap(void);

/* Discards the frames that the kernel has sent so far. */
void drain_tap(void);

long emit_frame(const void *frame, size_t size);

/* Stores the next frame's sequence and acknowledgement numbers, each plus its step. */
long extract_tcp_numbers(uint32_t *numbers, uint32_t sequence_step, uint32_t acknowledgement_step);

#endif
