// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include "operations.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAPPED_PAGES 16
#define PAGE_BYTES 4096

static const char kept_file[] = "kept";
static int out[2], back[2];

static bool pass_byte(int to, int from)
{
	char byte = 0;

	return write(to, &byte, 1) == 1 && read(from, &byte, 1) == 1;
}

static bool open_and_close(const char *name, int flags)
{
	int file = open(name, flags, 0600);

	return file >= 0 && !close(file);
}

static bool fork_and_wait(void)
{
	pid_t child = syscall(SYS_fork);

	if (!child)
		_exit(0);
	return child > 0 && waitpid(child, NULL, 0) == child;
}

static bool map_and_touch(void)
{
	volatile char *area = mmap(NULL, MAPPED_PAGES * PAGE_BYTES, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return false;
	for (int page = 0; page < MAPPED_PAGES; page++)
		area[page * PAGE_BYTES] = 1;
	return !munmap((void *)area, MAPPED_PAGES * PAGE_BYTES);
}

static bool perform(enum ozz_operation operation)
{
	struct stat status;

	switch (operation) {
	case OZZ_OPERATION_NULL_CALL:
		return syscall(SYS_getppid) >= 0;
	case OZZ_OPERATION_STAT:
		return !stat(kept_file, &status);
	case OZZ_OPERATION_OPEN_CLOSE:
		return open_and_close(kept_file, O_RDONLY);
	case OZZ_OPERATION_CREATE_DELETE:
		return open_and_close("brief", O_CREAT | O_WRONLY) && !unlink("brief");
	case OZZ_OPERATION_PIPE:
		return pass_byte(out[1], out[0]);
	case OZZ_OPERATION_CONTEXT_SWITCH:
		return pass_byte(out[1], back[0]);
	case OZZ_OPERATION_FORK:
		return fork_and_wait();
	case OZZ_OPERATION_MMAP:
		return map_and_touch();
	}
	return false;
}

/* Starts a process on this CPU that sends each byte back, until the pipe is closed. */
static bool start_echo(void)
{
	pid_t child = syscall(SYS_fork);
	char byte;

	if (child)
		return child > 0;
	close(out[1]);
	while (read(out[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		;
	_exit(0);
}

/* By the TSC: the kernel's clock counts ticks, which a test holds back. */
long time_operation(enum ozz_operation operation, ozz_word rounds)
{
	long began;

	if (!open_and_close(kept_file, O_CREAT | O_WRONLY) || pipe(out) || pipe(back) ||
	    (operation == OZZ_OPERATION_CONTEXT_SWITCH && !start_echo()) || !perform(operation))
		return -1;
	for (began = __builtin_ia32_rdtsc(); rounds; rounds--) {
		if (!perform(operation))
			return -1;
	}
	return __builtin_ia32_rdtsc() - began;
}
