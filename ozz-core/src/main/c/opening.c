// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#include "opening.h"

/* In place of a path, these ask for a device by its numbers. */
#define CHARACTER_DEVICE 0xc
#define BLOCK_DEVICE 0xb

long open_device(ozz_word pattern, ozz_word id, ozz_word flags)
{
	char path[PATH_MAX];

	if (pattern == CHARACTER_DEVICE || pattern == BLOCK_DEVICE) {
		snprintf(path, sizeof(path), "/dev/%s/%u:%u",
			 pattern == BLOCK_DEVICE ? "block" : "char", (unsigned char)id,
			 (unsigned char)flags);
		return open(path, O_RDWR);
	}
	snprintf(path, sizeof(path), "%s", (const char *)pattern);
	for (char *digit = strchr(path, '#'); digit; digit = strchr(digit, '#'), id /= 10)
		*digit = '0' + id % 10;
	return open(path, flags & ~O_CREAT, 0);
}

long open_in_procfs(int task, const char *name)
{
	char path[PATH_MAX];
	int file;

	if (task == 0 || task == -1)
		snprintf(path, sizeof(path), "/proc/%s/%s", task ? "thread-self" : "self", name);
	else
		snprintf(path, sizeof(path), "/proc/self/task/%d/%s", task, name);
	file = open(path, O_RDWR);
	return file < 0 ? open(path, O_RDONLY) : file;
}

long open_terminal(int master, int flags)
{
	char path[32];
	unsigned int number;

	if (ioctl(master, TIOCGPTN, &number))
		return -1;
	snprintf(path, sizeof(path), "/dev/pts/%u", number);
	return open(path, flags, 0);
}
