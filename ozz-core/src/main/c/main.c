// SPDX-License-Identifier: Apache-2.0
/*
 * The guest's init. It starts one process for each job, or only one in all if
 * the machine is rewound between jobs, and clears up after it.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

#include "control.h"
#include "machine.h"
#include "sandbox.h"
#include "script.h"

static void wait_for(pid_t process)
{
	const struct timespec period = { .tv_sec = 2 };
	sigset_t child_changed;

	sigemptyset(&child_changed);
	sigaddset(&child_changed, SIGCHLD);
	for (;;) {
		int status;
		pid_t changed = waitpid(-1, &status, WNOHANG | WUNTRACED | __WALL);

		if (changed == process && !WIFSTOPPED(status))
			return;
		if (changed == process ||
		    (changed <= 0 && sigtimedwait(&child_changed, NULL, &period) < 0 &&
		     control(OZZ_CONTROL_OVERDUE, 0, 0, 0)))
			kill(process, SIGKILL);
	}
}

int main(void)
{
	bool snapshots;

	prepare_machine();
	snapshots = control(OZZ_CONTROL_HELLO, 0, 0, 0) == 1;
	prepare_sandbox();
	for (;;) {
		pid_t process;

		make_work_folder();
		process = fork();
		must(process, "fork");
		if (!process) {
			enter_sandbox(snapshots);
			run_jobs(snapshots);
		}
		wait_for(process);
		control(OZZ_CONTROL_END_JOB, 0, 0, 0);
		clear_leftovers(process);
	}
}
