/* SPDX-License-Identifier: Apache-2.0 */
/* Pseudo-calls that put a zlib-compressed disk image on a loop device. */
#ifndef EXECUTOR_IMAGE_H
#define EXECUTOR_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

struct image {
	const void *compressed;
	size_t size;
};

int inflate_into(int file, struct image image);

/* Returns a descriptor of the mount, or with @enter the result of entering it. */
long mount_image(const char *type, const char *folder, unsigned long flags, const char *options,
		 bool enter, struct image image);

/* Links the partitions as ./file0 and up. */
long read_partitions(struct image image);

#endif
