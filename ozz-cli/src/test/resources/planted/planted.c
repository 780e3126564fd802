// SPDX-License-Identifier: GPL-2.0
/*
 * Bugs with known verdicts, for the tests of triage. Each open file has its own
 * state, and an ioctl's argument picks the function to run on it.
 */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

struct state {
	int value;
	int *pointer;
	int ready;
	int wants[2];
	int entered[2];
	int phase;
	int seen;
};

static noinline long publish(struct state *s)
{
	WRITE_ONCE(s->pointer, &s->value);
	WRITE_ONCE(s->ready, 1);
	return 0;
}

static noinline long publish_in_order(struct state *s)
{
	WRITE_ONCE(s->pointer, &s->value);
	smp_store_release(&s->ready, 1);
	return 0;
}

static noinline long consume(struct state *s)
{
	if (!READ_ONCE(s->ready))
		return -EAGAIN;
	return *READ_ONCE(s->pointer);
}

static noinline long consume_in_order(struct state *s)
{
	if (!smp_load_acquire(&s->ready))
		return -EAGAIN;
	return *READ_ONCE(s->pointer);
}

/* Ready too early: a race, which delaying the stores also sets off. */
static noinline long publish_backwards(struct state *s)
{
	WRITE_ONCE(s->ready, 1);
	WRITE_ONCE(s->pointer, &s->value);
	WRITE_ONCE(s->value, 1);
	return 0;
}

/* Dekker's exclusion, with a write barrier where it needs a full one. */
static noinline long enter_weakly(struct state *s)
{
	WRITE_ONCE(s->wants[0], 1);
	smp_wmb();
	if (!READ_ONCE(s->wants[1]))
		WRITE_ONCE(s->entered[0], 1);
	return 0;
}

static noinline long enter(struct state *s)
{
	WRITE_ONCE(s->wants[1], 1);
	smp_mb();
	if (!READ_ONCE(s->wants[0]))
		WRITE_ONCE(s->entered[1], 1);
	return 0;
}

static noinline long check_exclusion(struct state *s)
{
	BUG_ON(s->entered[0] && s->entered[1]);
	return 0;
}

/* With watch_pulse(), a race that takes two switches, or one and a reordering. */
static noinline long pulse(struct state *s)
{
	WRITE_ONCE(s->seen, 1);
	WRITE_ONCE(s->phase, 1);
	smp_mb();
	WRITE_ONCE(s->phase, 0);
	return 0;
}

static noinline long watch_pulse(struct state *s)
{
	int seen = READ_ONCE(s->seen);

	smp_mb();
	WARN_ON(READ_ONCE(s->phase) && !seen);
	return 0;
}

static noinline long use_after_free(struct state *s)
{
	s->pointer = kmalloc(sizeof(int), GFP_KERNEL);
	kfree(s->pointer);
	WRITE_ONCE(*READ_ONCE(s->pointer), 1);
	return 0;
}

static long (*const actions[])(struct state *) = {
	publish,	   publish_in_order, consume, consume_in_order,
	publish_backwards, enter_weakly,     enter,   check_exclusion,
	pulse,		   watch_pulse,	     use_after_free,
};

static long planted_ioctl(struct file *file, unsigned int command,
			  unsigned long action)
{
	if (action >= ARRAY_SIZE(actions))
		return -ENOTTY;
	return actions[action](file->private_data);
}

static int planted_open(struct inode *inode, struct file *file)
{
	file->private_data = kzalloc(sizeof(struct state), GFP_KERNEL);
	return file->private_data ? 0 : -ENOMEM;
}

static int planted_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static const struct proc_ops planted_ops = {
	.proc_open = planted_open,
	.proc_ioctl = planted_ioctl,
	.proc_release = planted_release,
};

static int __init planted_init(void)
{
	return proc_create("planted", 0666, NULL, &planted_ops) ? 0 : -ENOMEM;
}
module_init(planted_init);

MODULE_DESCRIPTION("Planted bugs for the tests of ozz");
MODULE_LICENSE("GPL");
