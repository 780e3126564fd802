// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

#include "control.h"
#include "ozz_hypercall.h"
#include "stops.h"

#define WORD sizeof(ozz_word)
#define RANGE_BYTES (32 << 10)
/* A call that fails early reads nothing, although it would in another schedule. */
#define ARGUMENT_BYTES 256
#define MOST_MAPPINGS 8
#define MAPPING_BYTES (16 << 10)
/* Changes that lie closer than this are one. */
#define CHANGE_BYTES 4

/* On the heap, since every job would pay for static memory. */
static struct {
	struct ozz_stop stop;
	ozz_word ranges[RANGE_BYTES / WORD];
	/* The newest shared mappings of files, as they were at the last stop. */
	struct mapping {
		ozz_word address, size;
		char bytes[MAPPING_BYTES];
	} mappings[MOST_MAPPINGS];
	unsigned int mappings_made;
} *state;

static void begin(enum ozz_stop_kind kind, pid_t task, ozz_word value)
{
	if (!state && !(state = calloc(1, sizeof(*state))))
		fail("allocate the recorder's memory");
	state->stop = (struct ozz_stop){ .kind = kind, .task = task, .value = value };
}

static bool submit(void)
{
	return control(OZZ_CONTROL_LOG_STOP, (ozz_word)&state->stop,
		       sizeof(state->stop) / WORD + state->stop.range_words, 0) == 1;
}

/* Adds what @file has at @address, as far as there is room. */
static void add_range(int file, ozz_word address, ozz_word size)
{
	struct ozz_user_range *range = (void *)(state->ranges + state->stop.range_words);
	long room = sizeof(state->ranges) - state->stop.range_words * WORD - sizeof(*range);
	long got = room > 0 ? pread(file, range + 1, MIN((long)size, room), address) : 0;

	if (got <= 0)
		return;
	*range = (struct ozz_user_range){ .address = address, .size = got };
	state->stop.range_words += (sizeof(*range) + got + WORD - 1) / WORD;
}

static int open_of(pid_t task, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", task, name);
	return open(path, O_RDONLY);
}

bool log_stop(enum ozz_stop_kind kind, pid_t task, ozz_word value)
{
	begin(kind, task, value);
	return submit();
}

bool log_execution(pid_t task)
{
	int maps = open_of(task, "maps");

	begin(OZZ_STOP_EXECUTED, task, 0);
	add_range(maps, 0, RANGE_BYTES);
	close(maps);
	return submit();
}

/* Brings the copy of a mapping up to date. With @report, adds each change as a range. */
static void compare(int memory, struct mapping *mapping, bool report)
{
	char now[MAPPING_BYTES];
	long size = mapping->size ? pread(memory, now, mapping->size, mapping->address) : 0;

	for (long at = 0, from = 0; report && at <= size; at += CHANGE_BYTES) {
		if (at < size && memcmp(now + at, mapping->bytes + at, CHANGE_BYTES))
			continue;
		if (from < at)
			add_range(memory, mapping->address + from, at - from);
		from = at + CHANGE_BYTES;
	}
	memcpy(mapping->bytes, now, MAX(size, 0));
}

/* glibc's syscall() loads its last argument from the stack, just before the instruction. */
static bool is_direct(int memory, const struct user_regs_struct *regs)
{
	static const char ending[] = { 0x4c, 0x8b, 0x4c, 0x24, 0x08, 0x0f, 0x05 };
	char code[sizeof(ending)];

	return pread(memory, code, sizeof(code), regs->rip - sizeof(code)) == sizeof(code) &&
	       !memcmp(code, ending, sizeof(code));
}

bool log_entry(pid_t task)
{
	struct user_regs_struct regs = { 0 };
	int memory = open_of(task, "mem");

	ptrace(PTRACE_GETREGS, task, NULL, &regs);
	begin(OZZ_STOP_STORED, task, 0);
	for (int i = 0; i < MOST_MAPPINGS; i++)
		compare(memory, &state->mappings[i], true);
	if (state->stop.range_words)
		submit();

	begin(regs.orig_rax == SYS_futex && is_direct(memory, &regs) ? OZZ_STOP_ENTERED_DIRECTLY :
								       OZZ_STOP_ENTERED,
	      task, regs.orig_rax);
	state->stop.thread = regs.fs_base;
	memcpy(state->stop.arguments,
	       (ozz_word[]){ regs.rdi, regs.rsi, regs.rdx, regs.r10, regs.r8, regs.r9 },
	       sizeof(state->stop.arguments));
	for (size_t i = 0; i < sizeof(state->stop.arguments) / WORD; i++) {
		if (state->stop.arguments[i] >= PAGE_SIZE)
			add_range(memory, state->stop.arguments[i], ARGUMENT_BYTES);
	}
	close(memory);
	return submit();
}

static void note_mapping(const struct user_regs_struct *regs)
{
	for (int i = 0; i < MOST_MAPPINGS; i++) {
		if (regs->orig_rax == SYS_munmap && state->mappings[i].address == regs->rdi)
			state->mappings[i].size = 0;
	}
	if (regs->orig_rax == SYS_mmap && (long)regs->rax > 0 && (regs->rdx & PROT_WRITE) &&
	    (regs->r10 & (MAP_SHARED | MAP_ANONYMOUS)) == MAP_SHARED) {
		struct mapping *mapping = &state->mappings[state->mappings_made++ % MOST_MAPPINGS];

		mapping->address = regs->rax;
		mapping->size = MIN(roundup(regs->rsi, PAGE_SIZE), MAPPING_BYTES);
	}
}

static void list_descriptors(pid_t task, ozz_word *bitmap)
{
	DIR *folder = fdopendir(open_of(task, "fd"));
	struct dirent *entry;

	while (folder && (entry = readdir(folder))) {
		unsigned int number = atoi(entry->d_name);

		if (number < OZZ_PROGRAM_DESCRIPTORS)
			bitmap[number / 64] |= 1ULL << number % 64;
	}
	if (folder)
		closedir(folder);
}

bool log_return(pid_t task)
{
	struct user_regs_struct regs = { 0 };

	ptrace(PTRACE_GETREGS, task, NULL, &regs);
	begin(OZZ_STOP_RETURNED, task, regs.rax);
	note_mapping(&regs);
	if (state->mappings_made) {
		int memory = open_of(task, "mem");

		for (int i = 0; i < MOST_MAPPINGS; i++)
			compare(memory, &state->mappings[i], false);
		close(memory);
	}
	list_descriptors(task, state->stop.arguments);
	return submit();
}
