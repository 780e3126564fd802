// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mounts.h"
#include "settings.h"

/* A controller can be in one hierarchy only, and the first gets those that the others leave. */
static struct linked_mount {
	const char *path, *type, *options;
	bool mounted;
} linked_mounts[] = {
	{ .path = "/dev/cgroup", .type = "cgroup2" },
	{ .path = "/dev/cgroup.cpu", .type = "cgroup", .options = "cpuset,cpuacct,clone_children" },
	{ .path = "/dev/cgroup.net",
	  .type = "cgroup",
	  .options = "net_cls,net_prio,devices,freezer" },
	{ .path = "/dev/binderfs", .type = "binder" },
};

#define LINKED_MOUNTS (sizeof(linked_mounts) / sizeof(*linked_mounts))

void prepare_mounts(void)
{
	static const char *const controllers[] = { "+cpu", "+io", "+memory", "+pids" };

	for (struct linked_mount *one = linked_mounts; one < linked_mounts + LINKED_MOUNTS; one++) {
		mkdir(one->path, 0777);
		one->mounted =
			!mount("none", one->path, one->type, 0, one->options) || errno == EBUSY;
		if (!one->mounted)
			rmdir(one->path);
	}
	for (size_t i = 0; i < sizeof(controllers) / sizeof(*controllers); i++)
		set("/dev/cgroup/cgroup.subtree_control", controllers[i]);
	/* With binderfs, the kernel makes no such device. */
	if (!access("/dev/binderfs/binder", F_OK) && symlink("binderfs/binder", "/dev/binder"))
		return;
}

void link_mounts(void)
{
	for (struct linked_mount *one = linked_mounts; one < linked_mounts + LINKED_MOUNTS; one++) {
		if (one->mounted && symlink(one->path, strrchr(one->path, '/') + 1))
			return;
	}
}
