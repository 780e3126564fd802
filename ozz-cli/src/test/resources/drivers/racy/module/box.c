// SPDX-License-Identifier: GPL-2.0
/* One reader, six writers with a plain race, and one writer that lacks smp_wmb(). */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

struct box {
	int value, *pointer, ready, safe_value, safe_ready, *freed;
};

static noinline long consume(struct box *b)
{
	return smp_load_acquire(&b->ready) ? READ_ONCE(*READ_ONCE(b->pointer)) : -EAGAIN;
}

static noinline long publish(struct box *b)
{
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->ready, 1); /* the missing barrier */
	return 0;
}

static noinline long use_after_free(struct box *b)
{
	WRITE_ONCE(b->safe_value, 1);
	smp_wmb();
	return READ_ONCE(*READ_ONCE(b->freed));
}

static noinline long racy0(struct box *b)
{
	WRITE_ONCE(b->ready, 2);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 2);
	return 0;
}

static noinline long racy1(struct box *b)
{
	WRITE_ONCE(b->ready, 3);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 3);
	return 0;
}

static noinline long racy2(struct box *b)
{
	WRITE_ONCE(b->ready, 4);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 4);
	return 0;
}

static noinline long racy3(struct box *b)
{
	WRITE_ONCE(b->ready, 5);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 5);
	return 0;
}

static noinline long racy4(struct box *b)
{
	WRITE_ONCE(b->ready, 6);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 6);
	return 0;
}

static noinline long racy5(struct box *b)
{
	WRITE_ONCE(b->ready, 7);
	smp_mb();
	WRITE_ONCE(b->pointer, &b->value);
	WRITE_ONCE(b->value, 7);
	return 0;
}

static long box_ioctl(struct file *file, unsigned int command, unsigned long unused)
{
	switch (command) {
	case 0x7100:
		return consume(file->private_data);
	case 0x7101:
		return publish(file->private_data);
	case 0x7102:
		return use_after_free(file->private_data);
	case 0x7200:
		return racy0(file->private_data);
	case 0x7210:
		return racy1(file->private_data);
	case 0x7220:
		return racy2(file->private_data);
	case 0x7230:
		return racy3(file->private_data);
	case 0x7240:
		return racy4(file->private_data);
	case 0x7250:
		return racy5(file->private_data);
	}
	return -ENOTTY;
}

static int box_open(struct inode *inode, struct file *file)
{
	struct box *b = kzalloc(sizeof(*b), GFP_KERNEL);

	if (!b)
		return -ENOMEM;
	b->freed = kmalloc(sizeof(int), GFP_KERNEL);
	kfree(b->freed);
	file->private_data = b;
	return 0;
}

static const struct proc_ops ops = { .proc_open = box_open, .proc_ioctl = box_ioctl };

static int __init box_init(void)
{
	return proc_create("box", 0666, NULL, &ops) ? 0 : -ENOMEM;
}
module_init(box_init);
MODULE_DESCRIPTION("Planted ordering bugs");
MODULE_LICENSE("GPL");
