// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <linux/export.h>
#include <linux/string.h>

#include "routines.h"

#define MOST_ROUTINES 256

static struct {
	u64 id;
	ozz_routine routine;
} routines[MOST_ROUTINES];
static unsigned int count;

ozz_routine ozz_find_routine(u64 id)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		if (routines[i].id == id)
			return routines[i].routine;
	}
	return NULL;
}

/* Context: Initialisation, which the executor does one module at a time. */
int ozz_register_routine(const char *name, ozz_routine routine)
{
	u64 id = 0;

	memcpy(&id, name, strnlen(name, sizeof(id)));
	if (ozz_find_routine(id))
		return -EEXIST;
	if (count == MOST_ROUTINES)
		return -ENOSPC;
	routines[count].id = id;
	routines[count++].routine = routine;
	return 0;
}
EXPORT_SYMBOL(ozz_register_routine);
