// SPDX-License-Identifier: GPL-2.0
/* Stands in for LKDTM's core.c, which needs debugfs. */
#include "lkdtm.h"
#include <linux/module.h>
#include <linux/string.h>
#include <ozz/module.h>

char *lkdtm_kernel_info = "kernel";

/* The kernel does not export this, and only a crash type that no test uses calls it. */
void native_write_cr4(unsigned long value)
{
}

/* The three arguments spell the name of a crash type. */
static long provoke(long a, long b, long c)
{
	const struct crashtype_category *categories[] = {
		&bugs_crashtypes,
		&heap_crashtypes,
		&refcount_crashtypes,
	};
	const long name[] = { a, b, c, 0 };

	for (int i = 0; i < ARRAY_SIZE(categories); i++) {
		for (int j = 0; j < categories[i]->len; j++) {
			const struct crashtype *type = &categories[i]->crashtypes[j];

			if (!strcmp(type->name, (const char *)name))
				type->func();
		}
	}
	return 0;
}

static int __init provoke_init(void)
{
	int default_depth = -1;

	lkdtm_bugs_init(&default_depth);
	lkdtm_heap_init();
	return ozz_register_routine("lkdtm", provoke);
}
module_init(provoke_init);

MODULE_DESCRIPTION("LKDTM for the tests of ozz");
MODULE_LICENSE("GPL");
