/* SPDX-License-Identifier: GPL-2.0 */
/* The committed stores of a test, from which a load can take an old value. */
#ifndef OZZ_RUNTIME_HISTORY_H
#define OZZ_RUNTIME_HISTORY_H

#include "test.h"

/* What a load got from one granule. */
struct ozz_version {
	u64 value;
	/* When the other thread committed it; 0 if it is not that thread's. */
	u32 time;
	/* The word of a store that the load stepped back over, or 0. */
	u64 missed;
};

void ozz_history_clear(void);
void ozz_history_record(struct ozz_thread *writer, const struct ozz_store *store, bool undoable);
struct ozz_version ozz_history_read(struct ozz_thread *reader, unsigned long granule, u64 mask,
				    unsigned int steps);
void ozz_history_purge(unsigned long address, unsigned long size);

#endif
