// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <linux/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "control.h"
#include "descriptors.h"
#include "machine.h"
#include "mounts.h"
#include "namespaces.h"
#include "network.h"
#include "settings.h"

#define LIST_BYTES 8192
#define MINORS 256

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

/* The lines of /proc/devices for character devices, such as "  1 mem". */
static void list_character_drivers(char list[LIST_BYTES])
{
	FILE *file = fopen("/proc/devices", "r");
	char *blocks;

	list[file ? fread(list, 1, LIST_BYTES - 1, file) : 0] = 0;
	if (file)
		fclose(file);
	blocks = strstr(list, "\n\n");
	if (blocks)
		blocks[1] = 0;
}

/* A driver without a device class gets no node from devtmpfs; its README would say to use mknod. */
static void make_nodes(unsigned int major, const char *name)
{
	char path[128];

	snprintf(path, sizeof(path), "/dev/%s", name);
	mknod(path, S_IFCHR | 0600, makedev(major, 0));
	mkdir("/dev/char", 0755);
	for (unsigned int minor = 0; minor < MINORS; minor++) {
		snprintf(path, sizeof(path), "/dev/char/%u:%u", major, minor);
		mknod(path, S_IFCHR | 0600, makedev(major, minor));
	}
}

static void load_modules_with_nodes(void)
{
	char before[LIST_BYTES], after[LIST_BYTES], name[65], entry[96];
	unsigned int major;

	list_character_drivers(before);
	load_modules();
	list_character_drivers(after);
	for (char *line = strtok(after, "\n"); line; line = strtok(NULL, "\n")) {
		snprintf(entry, sizeof(entry), "\n%s\n", line);
		if (!strstr(before, entry) && sscanf(line, "%u %64s", &major, name) == 2)
			make_nodes(major, name);
	}
}

/* The nodes that udev would link as /dev/char/MAJOR:MINOR, and likewise for blocks. */
static void number_devices(const char *listing, const char *folder, mode_t kind)
{
	DIR *devices = opendir(listing);
	unsigned int major, minor;
	struct dirent *device;

	if (!devices)
		return;
	mkdir(folder, 0755);
	while ((device = readdir(devices))) {
		char path[64];

		if (sscanf(device->d_name, "%u:%u", &major, &minor) != 2)
			continue;
		snprintf(path, sizeof(path), "%s/%u:%u", folder, major, minor);
		mknod(path, kind | 0600, makedev(major, minor));
	}
	closedir(devices);
}

/* A program's first descriptor must be 3. */
static void fill_standard_descriptors(void)
{
	int null = open("/dev/null", O_RDWR);

	must(null, "open /dev/null");
	for (int standard = 0; standard < 3; standard++)
		dup2(null, standard);
	if (null > 2)
		close(null);
}

/* Until it counts as seeded, readers spin for seconds, and every draw takes a global lock. */
static void declare_random_ready(void)
{
	int device = open("/dev/random", O_WRONLY), bits = 256;

	close_after(device, ioctl(device, RNDADDTOENTCNT, &bits));
}

static void mount_optional_file_systems(void)
{
	mkdir("/dev/pts", 0755);
	mount("none", "/dev/pts", "devpts", 0, NULL);
	mount("none", "/sys/kernel/debug", "debugfs", 0, NULL);
	mount("none", "/sys/fs/fuse/connections", "fusectl", 0, NULL);
	mount("none", "/proc/sys/fs/binfmt_misc", "binfmt_misc", 0, NULL);
	/* syzkaller's descriptions know this format by its name. */
	set("/proc/sys/fs/binfmt_misc/register", ":syz0:M:0:\\x01::./file0:");
}

/* For fail_nth: left alone, most points never fail, and each that does prints a stack. */
static void widen_fault_injection(void)
{
	static const char *const settings[] = {
		"failslab/ignore-gfp-wait",
		"failslab/verbose",
		"fail_page_alloc/ignore-gfp-highmem",
		"fail_page_alloc/ignore-gfp-wait",
		"fail_page_alloc/min-order",
		"fail_page_alloc/verbose",
		"fail_futex/verbose",
		"fail_usercopy/verbose",
	};
	char path[64];

	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++) {
		snprintf(path, sizeof(path), "/sys/kernel/debug/%s", settings[i]);
		set(path, "0");
	}
}

void prepare_machine(void)
{
	must(mount("none", "/dev", "devtmpfs", 0, NULL), "mount /dev");
	must(mount("none", "/proc", "proc", 0, NULL), "mount /proc");
	must(mount("none", "/tmp", "tmpfs", 0, "size=25%"), "mount /tmp");
	fill_standard_descriptors();
	/* There is no modprobe, and each try would start a process in mid-call. */
	set("/proc/sys/kernel/modprobe", "\n");
	set("/proc/sys/vm/oom_kill_allocating_task", "1");
	declare_random_ready();
	load_modules_with_nodes();

	prepare_network();
	prepare_mounts();
	enter_namespaces();
	/* Only now, since it shows the network of whoever mounts it. */
	must(mount("none", "/sys", "sysfs", 0, NULL), "mount /sys");
	mount_optional_file_systems();
	widen_fault_injection();
	number_devices("/sys/dev/char", "/dev/char", S_IFCHR);
	number_devices("/sys/dev/block", "/dev/block", S_IFBLK);
}
