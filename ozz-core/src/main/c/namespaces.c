// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <unistd.h>

#include "control.h"
#include "namespaces.h"
#include "settings.h"

/* Process 1 of the jobs' namespace, which lasts only as long as it does. */
static _Noreturn void hold_namespace(void)
{
	signal(SIGCHLD, SIG_IGN);
	must(mount("none", "/proc", "proc", 0, NULL), "mount the sandbox's /proc");
	set("/proc/self/oom_score_adj", "-1000");
	close_range(3, ~0U, 0);
	for (;;)
		pause();
}

/* Init stays outside, where no program can name it. */
static void isolate_children(void)
{
	int ready[2];
	pid_t holder;
	char nothing;

	if (unshare(CLONE_NEWPID))
		return;
	must(pipe(ready), "pipe");
	holder = fork();
	must(holder, "fork");
	if (!holder)
		hold_namespace();
	close(ready[1]);
	must(read(ready[0], &nothing, 1), "wait for the sandbox's /proc");
	close(ready[0]);
}

void enter_namespaces(void)
{
	unshare(CLONE_NEWNS);
	unshare(CLONE_NEWUTS);
	unshare(CLONE_NEWIPC);
	unshare(CLONE_NEWCGROUP);
	isolate_children();
}
