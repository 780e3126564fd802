// SPDX-License-Identifier: GPL-2.0 OR Apache-2.0
/* A message and its flag, with or without a barrier, on which an accelerator is tried. */
#include <linux/module.h>
#include <ozz/module.h>

static long message, flag;

static long reset(long unused, long unused_too, long unused_also)
{
	WRITE_ONCE(message, 0);
	WRITE_ONCE(flag, 0);
	return 0;
}

static long send(long ordered, long unused, long unused_too)
{
	WRITE_ONCE(message, 1);
	if (ordered)
		smp_wmb();
	WRITE_ONCE(flag, 1);
	return 0;
}

static long receive(long strict, long unused, long unused_too)
{
	bool lost = smp_load_acquire(&flag) && !READ_ONCE(message);

	if (lost && strict)
		panic("the flag came before its message");
	return lost;
}

static int __init start(void)
{
	return ozz_register_routine("a.reset", reset)	    ?:
		       ozz_register_routine("a.send", send) ?:
							      ozz_register_routine("a.take", receive);
}
module_init(start);

MODULE_DESCRIPTION("The trial of an accelerator for ozz");
MODULE_LICENSE("GPL");
