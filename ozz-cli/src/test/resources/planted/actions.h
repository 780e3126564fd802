/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file /proc/MODULE. Each open file has its own struct state. An ioctl's
 * argument names the function to run on it, and the command RUN_FIXED selects
 * the correct twin. A function may write a reply after the name.
 */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#define RUN_FIXED 0x7001
#define ACTION(name) static noinline long name(struct state *s, bool fixed, void __user *reply)
#define ENTRY(function) { #function, function }

struct action {
	const char *name;
	long (*run)(struct state *s, bool fixed, void __user *reply);
};

/* The includer defines these. Its list ends with an empty entry. */
static const struct action *actions(void);
static int set_up(struct state *s);
static void tear_down(struct state *s);

static long planted_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	const struct action *action;
	char name[32] = "";

	if (strncpy_from_user(name, (char __user *)argument, sizeof(name) - 1) < 0)
		return -EFAULT;
	for (action = actions(); action->name; action++) {
		if (!strcmp(name, action->name))
			return action->run(file->private_data, command == RUN_FIXED,
					   (void __user *)argument + sizeof(name));
	}
	return -ENOTTY;
}

static int planted_open(struct inode *inode, struct file *file)
{
	struct state *s = kzalloc(sizeof(*s), GFP_KERNEL);

	if (!s || set_up(s)) {
		kfree(s);
		return -ENOMEM;
	}
	file->private_data = s;
	return 0;
}

static int planted_release(struct inode *inode, struct file *file)
{
	tear_down(file->private_data);
	kfree(file->private_data);
	return 0;
}

static const struct proc_ops planted_ops = {
#ifdef MAP_STATE
	.proc_mmap = MAP_STATE,
#endif
	.proc_open = planted_open,
	.proc_ioctl = planted_ioctl,
	.proc_release = planted_release,
};

static int __init planted_init(void)
{
	return proc_create(KBUILD_MODNAME, 0666, NULL, &planted_ops) ? 0 : -ENOMEM;
}
module_init(planted_init);

MODULE_DESCRIPTION("Planted bugs for the tests of ozz");
MODULE_LICENSE("GPL");
