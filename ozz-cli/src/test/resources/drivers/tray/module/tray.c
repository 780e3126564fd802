// SPDX-License-Identifier: GPL-2.0
/* A character device without a class, which only its own Makefile can build. */
#include <answer.h>
#include <linux/fs.h>
#include <linux/module.h>

static long tray_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	return TRAY_ANSWER + iminor(file_inode(file));
}

static const struct file_operations tray_operations = { .unlocked_ioctl = tray_ioctl };

static int __init start(void)
{
	return register_chrdev(240, TRAY_NAME, &tray_operations);
}
module_init(start);

MODULE_DESCRIPTION("A driver without a device node");
MODULE_LICENSE("GPL");
