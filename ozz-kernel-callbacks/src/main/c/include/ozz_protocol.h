/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/*
 * The channel: a range of guest memory that the host maps too, and that no
 * snapshot covers. The host writes a batch of jobs and rings the doorbell; the
 * guest runs them, writes each result where its job says, and rings back.
 * Offsets are in bytes from the channel's start.
 */
#ifndef OZZ_PROTOCOL_H
#define OZZ_PROTOCOL_H

#include "ozz_plan.h"

enum ozz_channel_layout {
	OZZ_CHANNEL_BYTES = 0x3000000,
	/* The table of jobs, then all that they point to. */
	OZZ_JOBS_OFFSET = 0x1000,
	/* Each CPU has a lane for coverage, then each has one for profiles. */
	OZZ_LANES_OFFSET = 0xc00000,
	OZZ_COVERAGE_LANE_BYTES = 0x600000,
	OZZ_PROFILE_LANE_BYTES = 0xc00000,
	/* The most that one call takes of a lane. */
	OZZ_COVERAGE_BYTES = 0x100000,
	OZZ_PROFILE_BYTES = 0x400000,
};

enum ozz_protocol_constant {
	/* One byte on the serial port, in either direction. */
	OZZ_DOORBELL = 0x06,
	OZZ_NONE = -1,
	/* A program's own, and the one that closes its files. */
	OZZ_MAX_CALLS = 257,
	OZZ_PROGRAM_DESCRIPTORS = 200,
	OZZ_MAX_PIECES = 64,
	OZZ_NAME_BYTES = 64,
	OZZ_MAX_SLOTS = 1024,
	OZZ_MAX_ARGUMENTS = 9,
	OZZ_MAX_OVERRIDES = 2048,
	OZZ_MAX_OBSERVED = 64,
	OZZ_MAX_PROGRAM_BYTES = 0x400000,
	/* Each byte of memory that the kernel has allocated and not yet written. */
	OZZ_POISON = 0x5a,
};

enum ozz_state {
	OZZ_STATE_BUSY,
	OZZ_STATE_IDLE,
	OZZ_STATE_CRASHED,
	/* The last job is over, but left a task that cannot be killed. */
	OZZ_STATE_UNUSABLE,
};

struct ozz_channel {
	ozz_word state;
	ozz_word jobs;
	/* How many jobs have started. A batch ends early if a lane fills. */
	ozz_word started;
	/* The bytes in use of each lane. */
	ozz_word lane_used[2 * OZZ_THREADS];
};

enum ozz_job_flag {
	OZZ_JOB_COVERAGE = 0x1,
	OZZ_JOB_COMPARISONS = 0x2,
	OZZ_JOB_PROFILE = 0x4,
	OZZ_JOB_KEEP_PROCESS = 0x8,
	/* Differs from the job before it only in its plan and its result. */
	OZZ_JOB_SAME_SET_UP = 0x10,
	OZZ_JOB_STACKS = 0x20,
	/* May end as soon as its pair has. */
	OZZ_JOB_PAIR_ONLY = 0x40,
	/* The profile of a lone call also lists its plain accesses to its own stack. */
	OZZ_JOB_OWN_STACK = 0x80,
	/* No sleeper counts as blocked while a timer or an RCU callback is on its way. */
	OZZ_JOB_AWAIT_TIMERS = 0x100,
	/* Starts a tick later, and on another day, so that every time that it sees is new. */
	OZZ_JOB_LATER = 0x200,
	/* The timers that a call has armed fire before the next call, also those that are far off. */
	OZZ_JOB_PROMPT_TIMERS = 0x400,
	/* Waits for no timer, no RCU callback, and no work of the teardown. A test never does. */
	OZZ_JOB_HURRIED = 0x800,
};

struct ozz_job {
	ozz_word flags;
	/* A struct ozz_script, followed by a struct ozz_program. */
	ozz_word script;
	ozz_word script_bytes;
	/* A struct ozz_plan, or 0 if the job has no pair. */
	ozz_word plan;
	ozz_word overrides;
	ozz_word override_count;
	ozz_word result;
	ozz_word patience_ms;
	ozz_word outputs;
	ozz_word output_count;
	/* With a plan: a struct ozz_piece for each thread, whose kind may say that it is a call. */
	ozz_word pieces;
};

enum ozz_thread_kind {
	OZZ_THREAD_CALL,
	OZZ_THREAD_WORK,
	OZZ_THREAD_TIMER,
	OZZ_THREAD_RCU,
	OZZ_THREAD_SOFTIRQ,
	OZZ_THREAD_TASK_WORK,
	OZZ_THREAD_KTHREAD,
	OZZ_THREAD_IRQ,
};

/* One piece of the deferred work that a call causes. */
struct ozz_piece {
	ozz_word kind;
	/* Among the call's pieces with this function, from 1. */
	ozz_word occurrence;
	/* Whether it is bound to another CPU than the call. */
	ozz_word elsewhere;
	/* Of its function, padded with zeros. */
	char name[OZZ_NAME_BYTES];
};

/* User memory that the host wants to see once a call has returned. */
struct ozz_output {
	ozz_word call;
	ozz_word address;
	ozz_word size;
};

enum ozz_change {
	OZZ_CHANGE_DROP,
	OZZ_CHANGE_INSERT_WMB,
	OZZ_CHANGE_INSERT_RMB,
	OZZ_CHANGE_INSERT_MB,
	/* A scalar store becomes a release, or a scalar load an acquire. */
	OZZ_CHANGE_STRENGTHEN,
	OZZ_CHANGE_APPEND_MB,
};

struct ozz_override {
	ozz_word site;
	ozz_word change;
};

/* Followed by @calls indexes into the program, then @assumed (slot, value). */
struct ozz_script {
	ozz_word calls;
	/* Where thread 0 of the pair stands among the calls, or OZZ_NONE. */
	ozz_word pair;
	/* 1 if one call causes both threads, else 2. */
	ozz_word pair_calls;
	/* After how many calls the results are final. */
	ozz_word reported;
	ozz_word assumed;
};

/* Followed by each call's offset from here, in words. */
struct ozz_program {
	ozz_word calls;
	ozz_word slots;
};

/* Followed by its arguments, its reads, and its writes. */
struct ozz_call {
	/* A system call's number, or OZZ_NONE. */
	ozz_word number;
	ozz_word pseudo;
	ozz_word async;
	ozz_word reruns;
	/* The fault point that fails, from 1. */
	ozz_word fail_nth;
	/* How much longer than others its description says that it may take. */
	ozz_word timeout_ms;
	ozz_word result_slot;
	ozz_word arguments;
	ozz_word reads;
	ozz_word writes;
};

enum ozz_pseudo_call {
	/* (id, a, b, c): a function given to ozz_register_routine(). */
	OZZ_PSEUDO_OZZ_ROUTINE,
	OZZ_PSEUDO_SYZ_OPEN_DEV,
	OZZ_PSEUDO_SYZ_OPEN_PROCFS,
	OZZ_PSEUDO_SYZ_OPEN_PTS,
	OZZ_PSEUDO_SYZ_CREATE_RESOURCE,
	OZZ_PSEUDO_SYZ_MEMCPY_OFF,
	OZZ_PSEUDO_SYZ_PIDFD_OPEN,
	OZZ_PSEUDO_SYZ_INIT_NET_SOCKET,
	OZZ_PSEUDO_SYZ_SOCKET_CONNECT_NVME_TCP,
	OZZ_PSEUDO_SYZ_GENETLINK_GET_FAMILY_ID,
	OZZ_PSEUDO_SYZ_EMIT_ETHERNET,
	OZZ_PSEUDO_SYZ_EXTRACT_TCP_RES,
	OZZ_PSEUDO_SYZ_IO_URING_SETUP,
	OZZ_PSEUDO_SYZ_IO_URING_SUBMIT,
	OZZ_PSEUDO_SYZ_IO_URING_COMPLETE,
	OZZ_PSEUDO_SYZ_IO_URING_MODIFY_OFFSETS,
	OZZ_PSEUDO_SYZ_CLONE,
	OZZ_PSEUDO_SYZ_CLONE3,
	OZZ_PSEUDO_SYZ_PKEY_SET,
	OZZ_PSEUDO_SYZ_MOUNT_IMAGE,
	OZZ_PSEUDO_SYZ_READ_PART_TABLE,
	OZZ_PSEUDO_SYZ_FUSE_HANDLE_REQ,
	OZZ_PSEUDO_SYZ_BTF_ID_BY_NAME,
	OZZ_PSEUDO_SYZ_USB_CONNECT,
	OZZ_PSEUDO_SYZ_USB_CONNECT_ATH9K,
	OZZ_PSEUDO_SYZ_USB_CONTROL_IO,
	OZZ_PSEUDO_SYZ_USB_EP_WRITE,
	OZZ_PSEUDO_SYZ_USB_EP_READ,
	OZZ_PSEUDO_SYZ_USB_DISCONNECT,
	/* (enum ozz_operation, rounds) -> TSC cycles */
	OZZ_PSEUDO_OZZ_TIME,
	/* (compressed ELF, its size, most calls, seconds, busy seconds): no call of its own */
	OZZ_PSEUDO_OZZ_RECORD,
};

enum ozz_operation {
	OZZ_OPERATION_NULL_CALL,
	OZZ_OPERATION_STAT,
	OZZ_OPERATION_OPEN_CLOSE,
	OZZ_OPERATION_CREATE_DELETE,
	OZZ_OPERATION_PIPE,
	OZZ_OPERATION_CONTEXT_SWITCH,
	OZZ_OPERATION_FORK,
	OZZ_OPERATION_MMAP,
};

/* slot / divisor + addend, or @value while the slot is empty or OZZ_NONE. */
struct ozz_operand {
	ozz_word slot;
	ozz_word value;
	ozz_word divisor;
	ozz_word addend;
};

struct ozz_read {
	ozz_word address;
	ozz_word size;
	ozz_word slot;
};

enum ozz_write_kind {
	/* The first five are followed by a struct ozz_scalar. */
	OZZ_WRITE_LITTLE_ENDIAN,
	OZZ_WRITE_BIG_ENDIAN,
	OZZ_WRITE_DECIMAL,
	OZZ_WRITE_HEX,
	OZZ_WRITE_OCTAL,
	/* Followed by @size bytes, padded to a word. */
	OZZ_WRITE_BYTES,
	/* Followed by @size struct ozz_chunk. */
	OZZ_WRITE_CHECKSUM,
};

struct ozz_write {
	ozz_word kind;
	ozz_word address;
	ozz_word size;
};

struct ozz_scalar {
	ozz_word bit_offset;
	ozz_word bit_length;
	struct ozz_operand operand;
};

struct ozz_chunk {
	ozz_word in_memory;
	ozz_word value;
	ozz_word size;
};

enum ozz_call_status {
	OZZ_CALL_NOT_RUN,
	OZZ_CALL_UNFINISHED,
	OZZ_CALL_BLOCKED,
	OZZ_CALL_FINISHED,
};

/* What became of a call that no other code woke. */
enum ozz_sleep {
	OZZ_SLEEP_NONE,
	/* Its timeout woke it, or was all that could when the script ended. */
	OZZ_SLEEP_UNTIL_TIMEOUT,
	OZZ_SLEEP_FOR_GOOD,
};

/* Part of a lane. Its first word counts the entries that follow. */
struct ozz_extent {
	ozz_word offset;
	ozz_word words;
};

struct ozz_call_result {
	ozz_word status;
	ozz_word value;
	ozz_word error;
	/* In KCOV's own format. */
	struct ozz_extent coverage;
	/* Two words an event: the site word, then size << 48 | 48 address bits. */
	struct ozz_extent profile;
	/* Ranges of user memory: each an address, a size, and the bytes, padded to a word. */
	struct ozz_extent outputs;
	ozz_word sleep;
};

enum ozz_placement {
	OZZ_PLACED_APART,
	/* In the middle of a thread, whose profile has its events. */
	OZZ_PLACED_INSIDE,
	OZZ_PLACED_AS_THREAD,
};

struct ozz_piece_result {
	/* Only a job with profiles gives the name. */
	struct ozz_piece piece;
	ozz_word call;
	ozz_word placement;
	ozz_word thread;
	/*
	 * Its part of the thread's profile. If it ran apart, the first is where the
	 * call's profile stood when the call queued it, or OZZ_NONE if another piece did.
	 */
	ozz_word first_event;
	ozz_word end_event;
	struct ozz_extent coverage;
	struct ozz_extent profile;
};

/* What a profile adds to the kinds of a site word. */
enum ozz_event_kind {
	/* Only for a lone call: it has allocated this object. */
	OZZ_KIND_NEW_OBJECT = 7,
};

/* What a profile adds to the flags of a site word. */
enum ozz_event_flag {
	/* The write left its bytes as they were, so nobody can miss it. */
	OZZ_SITE_UNCHANGED = 0x2000,
	/* Only in a pair: the thread could be moved to another CPU here. */
	OZZ_SITE_MOVABLE = 0x4000,
	/* Only in a pair: its address may come from what the other thread stored. */
	OZZ_SITE_DEPENDENT = 0x8000,
};

struct ozz_reordering {
	ozz_word action;
	ozz_word thread;
	ozz_word site;
	ozz_word occurrence;
	ozz_word other_site;
	ozz_word address;
	ozz_word seen;
	ozz_word missed;
};

enum ozz_stop_kind {
	/* It runs a new file. Its one range is the text of its /proc/PID/maps. */
	OZZ_STOP_EXECUTED,
	/* @value is the call's number. Its ranges are the memory at each argument. */
	OZZ_STOP_ENTERED,
	/* The same for a futex call that comes through the C library's syscall(). */
	OZZ_STOP_ENTERED_DIRECTLY,
	/* @value is the result, and the arguments are a bitmap of the open descriptors. */
	OZZ_STOP_RETURNED,
	/* Its ranges are what has changed in the shared mappings since the last stop. */
	OZZ_STOP_STORED,
	/* @value is the new task. */
	OZZ_STOP_NEW_THREAD,
	OZZ_STOP_NEW_PROCESS,
	/* @value is the status of wait(). */
	OZZ_STOP_ENDED,
	/* One of these three ends a recording early. */
	OZZ_STOP_OUT_OF_CALLS,
	OZZ_STOP_OUT_OF_TIME,
	OZZ_STOP_OUT_OF_ROOM,
};

/* A moment of a recorded program. Followed by @range_words of struct ozz_user_range. */
struct ozz_stop {
	ozz_word kind;
	ozz_word task;
	ozz_word thread;
	ozz_word value;
	ozz_word arguments[6];
	/* How many words the log of user memory had by then. */
	ozz_word logged;
	ozz_word range_words;
};

struct ozz_slot {
	ozz_word filled;
	ozz_word value;
};

/*
 * The host zeroes it, up to the arrays. It is followed by a struct ozz_call_result for each call
 * of the program, then a struct ozz_slot for each slot.
 */
struct ozz_result {
	/* Whether the job went on from the set-up of an earlier one. */
	ozz_word resumed;
	ozz_word points_reached;
	ozz_word points_fired;
	ozz_word yields;
	ozz_word disturbed;
	ozz_word observed;
	/* The shared mappings when the script of a pair ended, in the form of outputs. */
	struct ozz_extent mappings;
	ozz_word piece_count;
	/* Whether a timer was cancelled, or too far off, that OZZ_JOB_PROMPT_TIMERS would fire. */
	ozz_word missed_timer;
	/* The two logs of OZZ_PSEUDO_OZZ_RECORD. */
	struct ozz_extent stops;
	struct ozz_extent user_memory;
	struct ozz_reordering reorderings[OZZ_MAX_OBSERVED];
	struct ozz_piece_result pieces[OZZ_MAX_PIECES];
};

#endif
