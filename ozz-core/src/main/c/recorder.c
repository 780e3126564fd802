// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/audit.h>
#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "control.h"
#include "recorder.h"
#include "stops.h"

#define PROGRAM_PATH "/tmp/program"
#define SYSCALL_STOP (SIGTRAP | 0x80)
#define OPTIONS                                                                                   \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)

static long calls_left;
static time_t end;
static bool has_room = true;

static _Noreturn void become_program(long busy_seconds)
{
	const struct rlimit busy = { busy_seconds, RLIM_INFINITY };
	cpu_set_t cpus;
	sigset_t none;

	CPU_ZERO(&cpus);
	for (int cpu = 0; cpu < OZZ_THREADS; cpu++)
		CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setrlimit(RLIMIT_CPU, &busy);
	/* What it sends to its own group must not reach the recorder. */
	setpgid(0, 0);
	must(ptrace(PTRACE_TRACEME, 0, NULL, NULL), "ptrace");
	execl(PROGRAM_PATH, PROGRAM_PATH, NULL);
	_exit(127);
}

static void at_call(pid_t task)
{
	struct __ptrace_syscall_info info;

	if (ptrace(PTRACE_GET_SYSCALL_INFO, task, sizeof(info), &info) < 0 ||
	    info.arch != AUDIT_ARCH_X86_64)
		return;
	if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
		calls_left--;
		has_room = log_entry(task);
	} else {
		has_room = log_return(task);
	}
}

/* Returns the signal that the task is to get as it goes on. */
static int at_stop(pid_t task, int status)
{
	int event = status >> 16, signal = WSTOPSIG(status);
	unsigned long other = 0;

	if (signal == SYSCALL_STOP) {
		at_call(task);
	} else if (event == PTRACE_EVENT_EXEC) {
		has_room = log_execution(task);
	} else if (event) {
		ptrace(PTRACE_GETEVENTMSG, task, NULL, &other);
		has_room = log_stop(event == PTRACE_EVENT_CLONE ? OZZ_STOP_NEW_THREAD :
								  OZZ_STOP_NEW_PROCESS,
				    task, other);
	} else if (signal == SIGXCPU) {
		end = 0;
	} else if (signal != SIGSTOP) {
		/* Each new task starts with a SIGSTOP, which is the tracer's. */
		return signal;
	}
	return 0;
}

static time_t seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

static void follow(void)
{
	const struct timespec period = { .tv_sec = 1 };
	sigset_t child_changed;

	sigemptyset(&child_changed);
	sigaddset(&child_changed, SIGCHLD);
	while (has_room && calls_left > 0 && seconds_now() < end) {
		int status;
		pid_t task = waitpid(-1, &status, WNOHANG | __WALL);

		if (task < 0)
			return;
		if (!task)
			sigtimedwait(&child_changed, NULL, &period);
		else if (WIFSTOPPED(status))
			ptrace(PTRACE_SYSCALL, task, NULL, at_stop(task, status));
		else
			has_room = log_stop(OZZ_STOP_ENDED, task, status);
	}
	log_stop(!has_room	? OZZ_STOP_OUT_OF_ROOM :
		 calls_left > 0 ? OZZ_STOP_OUT_OF_TIME :
				  OZZ_STOP_OUT_OF_CALLS,
		 0, 0);
}

/* The job's end rewinds the machine, so nothing is cleared up. */
void record_program(struct image program, long most_calls, long most_seconds, long busy_seconds)
{
	int file = open(PROGRAM_PATH, O_WRONLY | O_CREAT | O_TRUNC, 0755), status;
	pid_t first;

	must(file, "create the program to record");
	must(inflate_into(file, program), "unpack the program to record");
	close(file);
	first = fork();
	must(first, "fork");
	if (!first)
		become_program(busy_seconds);
	must(waitpid(first, &status, 0), "wait for the program to record");
	if (!WIFSTOPPED(status)) {
		log_stop(OZZ_STOP_ENDED, first, status);
		return;
	}
	ptrace(PTRACE_SETOPTIONS, first, NULL, OPTIONS);
	log_execution(first);
	ptrace(PTRACE_SYSCALL, first, NULL, 0);
	calls_left = most_calls;
	end = seconds_now() + most_seconds;
	follow();
}
