// SPDX-License-Identifier: GPL-2.0
/* Correct code that no litmus test can express. A reader returns 1 if it sees the flag alone. */
#include <linux/module.h>
#include <ozz/module.h>

static int slots[2], newest, copy, ready;
static char page[PAGE_SIZE];

static long reset(long unused, long unused_too, long unused_still)
{
	slots[0] = 1;
	slots[1] = newest = ready = 0;
	memset(page, 0, sizeof(page));
	return 0;
}

enum idiom {
	RETURNED_INDEX,
	LONG_COPY,
	STORED_INDEX
};

static long write(long idiom, long unused, long unused_too)
{
	if (idiom == LONG_COPY) {
		memset(page, 1, sizeof(page));
		smp_wmb();
		WRITE_ONCE(ready, 1);
	} else {
		WRITE_ONCE(slots[1], 1);
		smp_store_release(&newest, 1);
	}
	return 0;
}

static noinline int newest_index(void)
{
	return READ_ONCE(newest);
}

static noinline long read_through_own_store(void)
{
	WRITE_ONCE(copy, READ_ONCE(newest));
	return !READ_ONCE(slots[READ_ONCE(copy)]);
}

static long read(long idiom, long unused, long unused_too)
{
	if (idiom == LONG_COPY)
		return smp_load_acquire(&ready) && !READ_ONCE(page[PAGE_SIZE - 1]);
	if (idiom == STORED_INDEX)
		return read_through_own_store();
	return !READ_ONCE(slots[newest_index()]);
}

static int __init start(void)
{
	return ozz_register_routine("b.reset", reset)	      ?:
		       ozz_register_routine("b.write", write) ?:
								ozz_register_routine("b.read", read);
}
module_init(start);

MODULE_DESCRIPTION("Checks of the memory model for ozz");
MODULE_LICENSE("GPL");
