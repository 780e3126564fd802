// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <linux/capability.h>
#include <linux/keyctl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "call.h"
#include "control.h"
#include "mounts.h"
#include "sandbox.h"
#include "tap.h"

#define MIB (1UL << 20)
#define DATA_ADDRESS ((void *)0x200000000000)
#define DATA_BYTES (16 * MIB)
/* Most programs keep their arguments this near the start. */
#define HOT_DATA_BYTES (256 << 10)
#define DEEPEST_FOLDER 16

static char work_folder[32];

static void limit(int resource, rlim_t value)
{
	must(setrlimit(resource, &(struct rlimit){ value, value }), "setrlimit");
}

void prepare_sandbox(void)
{
	struct sigaction on_fault = { .sa_handler = recover_from_fault, .sa_flags = SA_NODEFER };
	sigset_t blocked;
	cpu_set_t first_cpu;

	/* A signal that a program provokes must not end its job. */
	sigfillset(&blocked);
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	must(sigprocmask(SIG_SETMASK, &blocked, NULL), "sigprocmask");
	must(sigaction(SIGSEGV, &on_fault, NULL), "sigaction");
	must(sigaction(SIGBUS, &on_fault, NULL), "sigaction");

	CPU_ZERO(&first_cpu);
	CPU_SET(0, &first_cpu);
	must(sched_setaffinity(0, sizeof(first_cpu), &first_cpu), "sched_setaffinity");

	limit(RLIMIT_NOFILE, 256);
	limit(RLIMIT_STACK, MIB);
	limit(RLIMIT_MEMLOCK, 32 * MIB);
	limit(RLIMIT_FSIZE, 136 * MIB);
	limit(RLIMIT_AS, 200 * MIB);
	limit(RLIMIT_CORE, 0);
}

void make_work_folder(void)
{
	static unsigned long count;

	snprintf(work_folder, sizeof(work_folder), "/tmp/%lu", count++);
	must(mkdir(work_folder, 0777), "mkdir");
}

/* With these a program could stop init, starve every other thread, or end the machine. */
static void drop_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3];
	const unsigned int kept = ~(1U << CAP_SYS_PTRACE | 1U << CAP_SYS_NICE | 1U << CAP_SYS_BOOT);

	must(syscall(SYS_capget, &header, data), "capget");
	data[0].effective &= kept;
	data[0].permitted &= kept;
	must(syscall(SYS_capset, &header, data), "capset");
}

void enter_sandbox(bool snapshots)
{
	must(chdir(work_folder), "chdir");
	link_mounts();
	setsid();
	drop_capabilities();
	/* Before there are threads, or each would get a keyring of its own. */
	syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);
	/* Page faults taken before the snapshot are never paid for again. */
	if (snapshots && !mlockall(MCL_CURRENT))
		munlockall();
	if (mmap(DATA_ADDRESS, DATA_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
		fail("mmap");
	if (snapshots)
		memset(DATA_ADDRESS, 0, HOT_DATA_BYTES);
}

/* Unmounts before it looks inside: a file system that a program served never answers. */
static void remove_tree(const char *name, int depth)
{
	struct dirent *entry;
	DIR *folder;

	while (!umount2(name, MNT_DETACH | UMOUNT_NOFOLLOW))
		;
	if (!unlink(name) || errno != EISDIR || depth == DEEPEST_FOLDER || chdir(name))
		return;
	folder = opendir(".");
	while (folder && (entry = readdir(folder))) {
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			remove_tree(entry->d_name, depth + 1);
	}
	if (folder)
		closedir(folder);
	must(chdir(".."), "leave a job's folder");
	rmdir(name);
}

void clear_leftovers(pid_t process)
{
	kill(-process, SIGKILL);
	if (rmdir(work_folder))
		remove_tree(work_folder, 0);
	drain_tap();
	syscall(SYS_keyctl, KEYCTL_CLEAR, KEY_SPEC_USER_KEYRING);
	syscall(SYS_keyctl, KEYCTL_CLEAR, KEY_SPEC_USER_SESSION_KEYRING);
	syscall(SYS_keyctl, KEYCTL_LINK, KEY_SPEC_USER_KEYRING, KEY_SPEC_USER_SESSION_KEYRING);
}
