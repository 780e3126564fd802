// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pseudo.h"

/* In place of a path, these ask for a device by its numbers. */
#define CHARACTER_DEVICE 0xc
#define BLOCK_DEVICE 0xb

static long open_device(ozz_word pattern, ozz_word id, ozz_word flags)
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

static long open_in_procfs(int task, const char *name)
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

static long open_terminal(int master, int flags)
{
	char path[32];
	unsigned int number;

	if (ioctl(master, TIOCGPTN, &number))
		return -1;
	snprintf(path, sizeof(path), "/dev/pts/%u", number);
	return open(path, flags, 0);
}

long pseudo_call(enum ozz_pseudo_call call, const ozz_word *a)
{
	switch (call) {
	case OZZ_PSEUDO_SYZ_OPEN_DEV:
		return open_device(a[0], a[1], a[2]);
	case OZZ_PSEUDO_SYZ_OPEN_PROCFS:
		return open_in_procfs(a[0], (const char *)a[1]);
	case OZZ_PSEUDO_SYZ_OPEN_PTS:
		return open_terminal(a[0], a[1]);
	case OZZ_PSEUDO_SYZ_CREATE_RESOURCE:
		errno = 0;
		return a[0];
	case OZZ_PSEUDO_SYZ_MEMCPY_OFF:
		return (long)memmove((char *)a[0] + a[1], (char *)a[2] + a[3], a[4]);
	case OZZ_PSEUDO_SYZ_PIDFD_OPEN:
		/* A descriptor of init would let the program kill the guest. */
		return syscall(SYS_pidfd_open, (int)a[0] == 1 ? 0 : a[0], a[1]);
	case OZZ_PSEUDO_SYZ_INIT_NET_SOCKET:
		/* Programs run in the first network namespace. */
		return socket(a[0], a[1], a[2]);
	default:
		errno = ENOSYS;
		return -1;
	}
}
