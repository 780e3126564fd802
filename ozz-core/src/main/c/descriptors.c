// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "descriptors.h"

void keep_as(int file, enum own_descriptor place)
{
	if (file >= 0)
		close_after(file, dup2(file, place));
}

int set_aside(int file)
{
	return file < 0 ? -1 : close_after(file, fcntl(file, F_DUPFD, FIRST_SPARE_DESCRIPTOR));
}

long close_after(int file, long result)
{
	int error = errno;

	close(file);
	errno = error;
	return result;
}

long fail_with(int error)
{
	errno = error;
	return -1;
}
