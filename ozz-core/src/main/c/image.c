// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "descriptors.h"
#include "image.h"

#define PAGE_BYTES 4096
#define PATH_BYTES 64
#define MOST_PARTITIONS 8

/* Most of an image is zeros, which stay holes. The limit on file size ends a bomb. */
int inflate_into(int file, struct image image)
{
	static const unsigned char zeros[PAGE_BYTES];
	z_stream stream = { .next_in = image.compressed, .avail_in = image.size };
	int state = inflateInit(&stream);
	unsigned char page[PAGE_BYTES];

	while (state == Z_OK) {
		off_t offset = stream.total_out;
		long size;

		stream.next_out = page;
		stream.avail_out = sizeof(page);
		state = inflate(&stream, Z_NO_FLUSH);
		size = sizeof(page) - stream.avail_out;
		if (memcmp(page, zeros, size) && pwrite(file, page, size, offset) != size)
			state = Z_ERRNO;
	}
	inflateEnd(&stream);
	return state == Z_STREAM_END ? ftruncate(file, stream.total_out) : fail_with(EINVAL);
}

static int attach_file(int number, int file, unsigned int flags, char *path)
{
	struct loop_config config = { .fd = file, .info.lo_flags = LO_FLAGS_AUTOCLEAR | flags };
	int device;

	snprintf(path, PATH_BYTES, "/dev/loop%d", number);
	device = set_aside(open(path, O_RDWR));
	if (device >= 0 && ioctl(device, LOOP_CONFIGURE, &config))
		return close_after(device, -1);
	return device;
}

/* Returns the open device, which holds the image until its last user is gone. */
static int attach(struct image image, unsigned int flags, char *path)
{
	int control = open("/dev/loop-control", O_RDWR), number, file;

	if (control < 0)
		return fail_with(errno == ENOENT ? ENOSYS : errno);
	number = close_after(control, ioctl(control, LOOP_CTL_GET_FREE));
	file = number < 0 ? -1 : memfd_create("image", 0);
	if (file < 0)
		return -1;
	return close_after(file,
			   inflate_into(file, image) ? -1 : attach_file(number, file, flags, path));
}

/* A panic that the program asked for is no bug. An ext superblock can ask for one too. */
static const char *override_for(const char *type, const char *options)
{
	bool panics = strstr(options, "errors=panic") ||
		      (!strncmp(type, "ext", 3) && !strstr(options, "errors="));

	return panics ? ",errors=continue" : "";
}

long mount_image(const char *type, const char *folder, unsigned long flags, const char *options,
		 bool enter, struct image image)
{
	char path[PATH_BYTES], safe_options[512];
	int device = -1, root;

	options = options ?: "";
	snprintf(safe_options, sizeof(safe_options), "%.480s%s", options,
		 override_for(type, options));
	if (image.size && (device = attach(image, 0, path)) < 0)
		return -1;
	mkdir(folder, 0777);
	if (close_after(device, mount(image.size ? path : NULL, folder, type, flags, safe_options)))
		return -1;
	root = open(folder, O_RDONLY | O_DIRECTORY);
	return root >= 0 && enter ? chdir(folder) : root;
}

long read_partitions(struct image image)
{
	char path[PATH_BYTES];
	int linked = 0;

	/* It stays open, and so attached, until the process ends. */
	if (attach(image, LO_FLAGS_PARTSCAN, path) < 0)
		return -1;
	for (int number = 1; number < MOST_PARTITIONS; number++) {
		char partition[2 * PATH_BYTES], name[PATH_BYTES];

		snprintf(partition, sizeof(partition), "%sp%d", path, number);
		snprintf(name, sizeof(name), "./file%d", linked);
		if (!access(partition, F_OK) && !symlink(partition, name))
			linked++;
	}
	return 0;
}
