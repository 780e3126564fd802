#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef unsigned long long ozz_word;

/* The memory that the calls work on. */
_Alignas(65536) char data[16 << 20];

struct call {
	void (*prepare)(void);
	long (*make)(void);
	/* On a thread of its own, at the same time as the next call, or neither. */
	enum {
		IN_TURN,
		BLOCKS,
		RACES
	} how;
	volatile bool returned;
	long value;
	int error;
};

void put(char *to, int size, ozz_word value)
{
	memcpy(to, &value, size);
}

ozz_word get(const char *from, int size)
{
	ozz_word value = 0;

	memcpy(&value, from, size);
	return value;
}
