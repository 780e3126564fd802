/* SPDX-License-Identifier: Apache-2.0 */
/* Pseudo-calls that play the user's side of an io_uring. */
#ifndef EXECUTOR_URING_H
#define EXECUTOR_URING_H

#include <linux/io_uring.h>
#include <stdint.h>

/* Makes a ring, maps it, and stores the addresses that the other calls take. */
long uring_set_up(uint32_t entries, struct io_uring_params *params, void **params_out,
		  void **ring_out, void **entries_out);
long uring_submit(const struct io_uring_params *params, char *ring, char *entries,
		  const void *entry);
long uring_complete(const struct io_uring_params *params, char *ring);

/* Stores @value in the ring, at the offset that lies @field bytes into @params. */
long uring_overwrite(const char *params, char *ring, uint64_t field, uint32_t value);

#endif
