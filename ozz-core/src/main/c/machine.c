// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "control.h"
#include "machine.h"

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void load_modules(void)
{
	struct dirent **modules;
	int count;

	if (chdir("/modules"))
		return;
	count = scandir(".", &modules, is_visible, alphasort);
	for (int i = 0; i < count; i++) {
		int file = open(modules[i]->d_name, O_RDONLY);

		must(syscall(SYS_finit_module, file, "", 0), modules[i]->d_name);
		close(file);
	}
}

void prepare_machine(void)
{
	int null;

	must(mount("none", "/dev", "devtmpfs", 0, NULL), "mount /dev");
	must(mount("none", "/proc", "proc", 0, NULL), "mount /proc");
	must(mount("none", "/sys", "sysfs", 0, NULL), "mount /sys");
	must(mount("none", "/tmp", "tmpfs", 0, "size=25%"), "mount /tmp");

	/* A program's first descriptor must be 3. */
	null = open("/dev/null", O_RDWR);
	must(null, "open /dev/null");
	for (int standard = 0; standard < 3; standard++)
		dup2(null, standard);
	if (null > 2)
		close(null);

	load_modules();
}
