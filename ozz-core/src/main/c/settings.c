// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "descriptors.h"
#include "settings.h"

void set(const char *path, const char *value)
{
	int file = open(path, O_WRONLY);

	if (file >= 0)
		close_after(file, write(file, value, strlen(value)));
}
