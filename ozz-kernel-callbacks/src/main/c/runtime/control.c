// SPDX-License-Identifier: GPL-2.0
/* The runtime's side of ozz_control.h. */
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "calls.h"
#include "channel.h"
#include "hook_declarations.h"
#include "jobs.h"
#include "recording.h"
#include "routines.h"
#include "scheduler.h"

struct control_request {
	ozz_word op;
	ozz_word arg[3];
};

static void __noreturn fail(const char __user *text)
{
	char reason[200] = "";

	if (strncpy_from_user(reason, text, sizeof(reason) - 1) < 0)
		ozz_fail("the executor gave no reason");
	ozz_fail(reason);
}

/* Only a program's call may meet a fault, and never the runtime's own copies. */
static void fail_at(unsigned int point)
{
#ifdef CONFIG_FAULT_INJECTION
	WRITE_ONCE(current->fail_nth, point);
#endif
}

static long begin_call(const struct control_request *request)
{
	ozz_routine routine;
	u64 words[4];
	long value;

	if (!request->arg[2]) {
		unsigned int point = ozz_call_of_job(request->arg[0])->fail_nth;

		ozz_begin_call(request->arg[0], request->arg[1]);
		fail_at(point);
		return 0;
	}
	if (copy_from_user(words, u64_to_user_ptr(request->arg[2]), sizeof(words)))
		return -EFAULT;
	routine = ozz_find_routine(words[0]);
	if (!routine)
		ozz_fail("a program called a routine that no module has registered");
	ozz_begin_call(request->arg[0], request->arg[1]);
	value = routine(words[1], words[2], words[3]);
	ozz_stop_tracing();
	return value;
}

static bool end_job(void)
{
	bool left_blocked = ozz_end_calls();

	ozz_end_job(left_blocked);
	return left_blocked;
}

static long serve_job(const struct control_request *request)
{
	const ozz_word *arg = request->arg;

	switch (request->op) {
	case OZZ_CONTROL_BEGIN_CALL:
		return arg[0] < OZZ_MAX_CALLS ? begin_call(request) : -EINVAL;
	case OZZ_CONTROL_END_CALL:
		return arg[0] < OZZ_MAX_CALLS ? ozz_end_call(arg[0], arg[1], arg[2]) : -EINVAL;
	case OZZ_CONTROL_END_SCRIPT:
		if (arg[1] > OZZ_MAX_CALLS || arg[2] > OZZ_MAX_SLOTS)
			return -EINVAL;
		ozz_end_script();
		return copy_from_user(ozz_call_result(arg[1]), u64_to_user_ptr(arg[0]),
				      arg[2] * sizeof(struct ozz_slot));
	case OZZ_CONTROL_LOG_STOP:
		return ozz_log_stop(u64_to_user_ptr(arg[0]), arg[1]);
	default:
		return -EINVAL;
	}
}

static long serve(const struct control_request *request)
{
	switch (request->op) {
	case OZZ_CONTROL_HELLO:
		return ozz_scheduler->snapshots;
	case OZZ_CONTROL_FAIL:
		fail(u64_to_user_ptr(request->arg[0]));
	case OZZ_CONTROL_NEXT_JOB:
		return ozz_next_job(u64_to_user_ptr(request->arg[0]));
	case OZZ_CONTROL_STAND_BY:
		return ozz_stand_by();
	case OZZ_CONTROL_END_JOB:
		return end_job();
	case OZZ_CONTROL_OVERDUE:
		return ozz_job_overdue();
	default:
		return ozz_job ? serve_job(request) : -EINVAL;
	}
}

/*
 * A call is traced from the end of one request to the start of the next, so
 * neither end may touch user memory while it is. Hence the answer goes back in
 * a register that the system call leaves alone.
 */
void ozz_control(unsigned long registers, unsigned long second, unsigned long third)
{
	struct pt_regs *regs = (struct pt_regs *)registers;
	struct control_request request = { regs->si, { regs->dx, regs->r10, regs->r8 } };

	if (regs->orig_ax != OZZ_CONTROL_SYSCALL || regs->di != OZZ_CONTROL_MAGIC)
		return;
	ozz_stop_tracing();
	fail_at(0);
	regs->di = serve(&request);
}
