/* SPDX-License-Identifier: Apache-2.0 */
/* The pseudo-call that serves a FUSE file system. */
#ifndef EXECUTOR_FUSE_H
#define EXECUTOR_FUSE_H

#include <linux/fuse.h>
#include <stddef.h>

/* Reads one request into @buffer, and sends the one of @replies that suits it. */
long fuse_answer(int device, void *buffer, size_t size, struct fuse_out_header *const *replies);

#endif
