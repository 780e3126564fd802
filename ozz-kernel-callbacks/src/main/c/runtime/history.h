/* SPDX-License-Identifier: GPL-2.0 */
/* The committed stores of a test, from which a load can take an old value. */
#ifndef OZZ_RUNTIME_HISTORY_H
#define OZZ_RUNTIME_HISTORY_H

#include "test.h"

#define OZZ_HISTORY_ENTRIES 8192
#define OZZ_HISTORY_BUCKET_BITS 10

struct ozz_entry {
	unsigned long granule;
	u64 mask;
	u64 value;
	u64 replaced;
	u64 word;
	u32 time;
	/* The next older entry of the bucket; 0 ends it. */
	u16 older;
	u8 writer;
	/* The other thread has read it, and so can never read what it replaced. */
	bool observed : 1;
	/* Otherwise @value and @replaced are not known. */
	bool undoable : 1;
};

/* Open only so that a store can be recorded without a call. */
extern struct ozz_history {
	unsigned int used;
	u16 buckets[1 << OZZ_HISTORY_BUCKET_BITS];
	struct ozz_entry entries[OZZ_HISTORY_ENTRIES];
} ozz_history;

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
				    unsigned int steps, u32 oldest);
bool ozz_history_is_foreign(const struct ozz_thread *reader, unsigned long granule, u64 mask);
u32 ozz_history_last_store(const struct ozz_thread *writer, unsigned long granule);
void ozz_history_purge(unsigned long address, unsigned long size);

static inline u16 *ozz_history_bucket(unsigned long granule)
{
	return &ozz_history.buckets[hash_64(granule, OZZ_HISTORY_BUCKET_BITS)];
}

static inline bool ozz_history_has_room(void)
{
	return ozz_history.used < OZZ_HISTORY_ENTRIES - 1;
}

/* ozz_history_record(), for a caller who knows that there is room. */
static __always_inline void ozz_history_append(struct ozz_thread *writer,
					       const struct ozz_store *store, bool undoable)
{
	u16 *bucket = ozz_history_bucket(store->granule);
	unsigned int index = ++ozz_history.used;

	ozz_history.entries[index] = (struct ozz_entry){
		.granule = store->granule,
		.mask = store->mask,
		.value = store->value,
		.replaced = store->replaced,
		.word = store->word,
		.time = ++ozz_test.clock,
		.older = *bucket,
		.writer = writer->index,
		.undoable = undoable,
	};
	*bucket = index;
	ozz_note_written(writer, store->granule);
}

#endif
