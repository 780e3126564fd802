// SPDX-License-Identifier: GPL-2.0
/*
 * The history is an undo log. Memory holds the newest values, and a load goes
 * back in time by undoing stores. Only the running thread uses it.
 */
#include <linux/hash.h>
#include <linux/string.h>

#include "history.h"

#define ENTRIES 8192
#define BUCKET_BITS 10
/* A longer search is given up, and the load ordered instead. */
#define LONGEST_WALK 256

struct entry {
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

static struct entry entries[ENTRIES];
static u16 buckets[1 << BUCKET_BITS];
static unsigned int used;

static u16 *bucket_of(unsigned long granule)
{
	return &buckets[hash_64(granule, BUCKET_BITS)];
}

/* Floors that stand at the present make the whole history unreachable. */
static void forget(void)
{
	ozz_test.threads[0].floor = ozz_test.clock;
	ozz_test.threads[1].floor = ozz_test.clock;
}

void ozz_history_clear(void)
{
	memset(buckets, 0, sizeof(buckets));
	used = 0;
	forget();
}

/**
 * ozz_history_record() - Note that a store is now visible for good.
 * @writer: The thread that made it.
 * @store: Already in memory.
 * @undoable: Whether a load may step back over it.
 */
void ozz_history_record(struct ozz_thread *writer, const struct ozz_store *store, bool undoable)
{
	u16 *bucket = bucket_of(store->granule);

	if (used == ENTRIES - 1)
		ozz_history_clear();
	entries[++used] = (struct entry){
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
	*bucket = used;
}

/**
 * ozz_history_read() - Choose the value that a load returns.
 * @reader: The running thread.
 * @granule: The word that it reads.
 * @mask: The bytes of it, less those of the reader's pending stores.
 * @steps: How many stores it should step back over, as far as it may.
 *
 * Ordering: It never steps over a store that is older than the reader's floor,
 * is the reader's own, or that the reader has seen before. Memory is read only
 * where the history has an entry, so that a device register never is.
 *
 * Return: The version. Its value is set only if it is an old one.
 */
struct ozz_version ozz_history_read(struct ozz_thread *reader, unsigned long granule, u64 mask,
				    unsigned int steps)
{
	struct ozz_version version = {};
	u64 unchecked = mask;
	unsigned int walked = 0;
	bool loaded = false;
	struct entry *entry;

	for (entry = &entries[*bucket_of(granule)]; mask && entry->time > reader->floor;
	     entry = &entries[entry->older]) {
		bool foreign = entry->writer != reader->index;
		u64 bytes = entry->mask & mask;

		if (++walked > LONGEST_WALK)
			goto unknown;
		if (entry->granule != granule || !bytes)
			continue;

		if (entry->undoable) {
			if (!loaded)
				version.value = ozz_peek(granule);
			loaded = true;
			/* Somebody wrote here unseen: trust memory over the log. */
			if ((version.value ^ entry->value) & bytes & unchecked)
				goto unknown;
		}
		if (steps && foreign && entry->undoable && !entry->observed) {
			version.value = (version.value & ~bytes) | (entry->replaced & bytes);
			version.missed = entry->word;
			steps--;
			continue;
		}

		/* All bytes come from one moment, so nothing older is undone. */
		steps = 0;
		unchecked &= ~bytes;
		if (foreign) {
			entry->observed = true;
			version.time = max(version.time, entry->time);
		}
		/* An RMW passes on what it read, and the order that came with it. */
		if (foreign || ozz_kind_of(entry->word) != OZZ_KIND_RMW)
			mask &= ~bytes;
	}
	return version;

unknown:
	forget();
	return (struct ozz_version){};
}

/* The memory is being freed: its next user must not see what it held. */
void ozz_history_purge(unsigned long address, unsigned long size)
{
	const struct ozz_access range = { .address = address, .size = size };
	unsigned long granule;
	u16 *link;

	if (size > PAGE_SIZE) {
		forget();
		return;
	}
	ozz_for_each_granule(granule, &range) {
		for (link = bucket_of(granule); *link; link = &entries[*link].older) {
			/* Its time stays, for whoever reads the memory after all. */
			if (entries[*link].granule == granule)
				entries[*link].undoable = false;
		}
	}
}
