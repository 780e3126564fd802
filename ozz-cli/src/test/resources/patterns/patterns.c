// SPDX-License-Identifier: GPL-2.0
/*
 * Missing barriers whose litmus tests differ in shape. An ioctl on
 * /proc/patterns runs the step with that number.
 */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

struct shared {
	int first, second, flag;
	int *pointer;
	int *object;
	unsigned long busy;
	bool alone[2];
};

static noinline void step(struct shared *s, int number)
{
	int *pointer;

	switch (number) {
	case 0: /* Only a dependency orders the reader. */
		s->first = 1;
		barrier();
		WRITE_ONCE(s->pointer, &s->first);
		break;
	case 1:
		pointer = READ_ONCE(s->pointer);
		BUG_ON(pointer && !READ_ONCE(*pointer));
		break;
	case 2: /* Two accesses must be reordered, and neither side has its barrier. */
		WRITE_ONCE(s->first, 1);
		WRITE_ONCE(s->second, 1);
		WRITE_ONCE(s->flag, 1);
		break;
	case 3:
		BUG_ON(READ_ONCE(s->flag) && !(READ_ONCE(s->first) | READ_ONCE(s->second)));
		break;
	case 4: /* Only the reader lacks its barrier. */
		s->first = 2;
		smp_wmb();
		WRITE_ONCE(s->flag, 2);
		break;
	case 5:
		if (READ_ONCE(s->flag)) {
			barrier();
			BUG_ON(!s->first);
		}
		break;
	case 6: /* Store buffering against a fully ordered atomic. */
		WRITE_ONCE(s->first, 3);
		s->alone[0] = !READ_ONCE(s->second);
		break;
	case 7:
		xchg(&s->second, 3);
		s->alone[1] = !READ_ONCE(s->first);
		break;
	case 8:
		BUG_ON(s->alone[0] && s->alone[1]);
		break;
	case 9: /* An unlock that does not release. */
		s->first = 4;
		barrier();
		clear_bit(0, &s->busy);
		break;
	case 10:
		BUG_ON(!test_and_set_bit(0, &s->busy) && !s->first);
		break;
	case 11: /* The last store to an object comes after its free. */
		WRITE_ONCE(*s->object, 5);
		WRITE_ONCE(s->flag, 5);
		break;
	case 12:
		if (smp_load_acquire(&s->flag)) {
			kfree(s->object);
			s->object = NULL;
		}
		break;
	case 13: /* The flag is plain. */
		s->first = 6;
		smp_wmb();
		s->second = 6;
		break;
	case 14:
		if (s->second) {
			barrier();
			BUG_ON(!s->first);
		}
		break;
	case 15: /* The pointer is plain. */
		s->first = 7;
		barrier();
		s->pointer = &s->first;
		break;
	case 16:
		pointer = s->pointer;
		BUG_ON(pointer && !*pointer);
		break;
	}
}

static long patterns_ioctl(struct file *file, unsigned int command, unsigned long number)
{
	step(file->private_data, number);
	return 0;
}

static int patterns_open(struct inode *inode, struct file *file)
{
	struct shared *s = kzalloc(sizeof(*s), GFP_KERNEL | __GFP_NOFAIL);

	s->object = kzalloc(sizeof(int), GFP_KERNEL | __GFP_NOFAIL);
	s->busy = 1;
	file->private_data = s;
	return 0;
}

static const struct proc_ops patterns_ops = {
	.proc_open = patterns_open,
	.proc_ioctl = patterns_ioctl,
};

static int __init patterns_init(void)
{
	return proc_create("patterns", 0444, NULL, &patterns_ops) ? 0 : -ENOMEM;
}
module_init(patterns_init);

MODULE_DESCRIPTION("Missing barriers for the tests of ozz's litmus patterns");
MODULE_LICENSE("GPL");
