/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/*
 * How the executor calls the runtime: system call OZZ_CONTROL_SYSCALL, with
 * OZZ_CONTROL_MAGIC, an operation and its three arguments. The answer replaces
 * the magic in its register. No descriptor or mapping is involved, so a program
 * cannot close the way out, or scribble on it.
 */
#ifndef OZZ_CONTROL_H
#define OZZ_CONTROL_H

#include "ozz_protocol.h"

enum ozz_control_constant {
	/* tuxcall, which x86-64 reserves and never implements. */
	OZZ_CONTROL_SYSCALL = 184,
	OZZ_CONTROL_MAGIC = 0x6f7a7a63,
};

/* The part that a call plays. A thread of the pair has its own number. */
enum ozz_role {
	OZZ_ROLE_THREAD_0,
	OZZ_ROLE_THREAD_1,
	OZZ_ROLE_ALONE,
	OZZ_ROLE_ASYNC,
};

enum ozz_control_op {
	/* () -> whether jobs start from a snapshot */
	OZZ_CONTROL_HELLO,
	/* (text): prints it and stops the guest, as a fault of ozz's own */
	OZZ_CONTROL_FAIL,
	/* (buffer for the script) -> the job's flags, once there is a job */
	OZZ_CONTROL_NEXT_JOB,
	/* (call, role, 0 or a routine's id and arguments) -> the routine's value */
	OZZ_CONTROL_BEGIN_CALL,
	/* (call, value, errno) -> whether this thread goes on with the script */
	OZZ_CONTROL_END_CALL,
	/* () -> 0, once the thread that leads the script has blocked or died */
	OZZ_CONTROL_STAND_BY,
	/* (slots, the program's calls, its slots) -> 0; no call's result changes afterwards */
	OZZ_CONTROL_END_SCRIPT,
	/* () -> whether a call was left blocked; never returns if the machine rewinds */
	OZZ_CONTROL_END_JOB,
	/* () -> whether the job has run for too long */
	OZZ_CONTROL_OVERDUE,
	/* (struct ozz_stop, its words with its ranges) -> whether there is room for more */
	OZZ_CONTROL_LOG_STOP,
};

#endif
