// SPDX-License-Identifier: GPL-2.0
/* Three writers that each lack smp_wmb(), one reader for all, and a plain use-after-free. */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

struct slot {
	int *pointer, ready;
};
struct box {
	struct slot a, b, c;
	int value, *freed;
	atomic_t stats;
};

static noinline long consume(struct slot *s)
{
	return smp_load_acquire(&s->ready) ? READ_ONCE(*READ_ONCE(s->pointer)) : 0;
}

static noinline void publish_a(struct box *b)
{
	WRITE_ONCE(b->a.pointer, &b->value);
	WRITE_ONCE(b->a.ready, 1);
	smp_mb();
}

static noinline void publish_b(struct box *b)
{
	WRITE_ONCE(b->b.pointer, &b->value);
	WRITE_ONCE(b->b.ready, 1);
	smp_mb();
}

static noinline void publish_c(struct box *b)
{
	WRITE_ONCE(b->c.pointer, &b->value);
	WRITE_ONCE(b->c.ready, 1);
	smp_mb();
}

static noinline long use_after_free(struct box *b)
{
	WRITE_ONCE(b->value, 1);
	smp_wmb();
	return READ_ONCE(*READ_ONCE(b->freed));
}

static long box_ioctl(struct file *file, unsigned int command, unsigned long unused)
{
	struct box *b = file->private_data;
	int i;

	/* Shared and fully ordered, so that a triage takes seconds, as it does in real code. */
	for (i = 0; i < 40; i++)
		atomic_inc_return(&b->stats);
	if (command == 0x7100)
		return consume(&b->a) + consume(&b->b) + consume(&b->c);
	if (command == 0x7102)
		return use_after_free(b);
	if (command != 0x7101)
		return -ENOTTY;
	publish_a(b);
	publish_b(b);
	publish_c(b);
	return 0;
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
