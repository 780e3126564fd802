// SPDX-License-Identifier: GPL-2.0
/*
 * The history is an undo log. Memory holds the newest values, and a load goes
 * back in time by undoing stores. Only the running thread uses it.
 */
#include <linux/string.h>

#include "history.h"

/* A longer search is given up, and the load ordered instead. */
#define LONGEST_WALK 256

struct ozz_history ozz_history;

/* Floors that stand at the present make the whole history unreachable. */
static void forget(void)
{
	ozz_test.threads[0].floor = ozz_test.clock;
	ozz_test.threads[1].floor = ozz_test.clock;
}

static void note_only_pending(struct ozz_thread *thread)
{
	int i;

	memset(thread->written, 0, sizeof(thread->written));
	for (i = 0; i < thread->pending_count; i++)
		ozz_note_written(thread, thread->pending[i].granule);
}

void ozz_history_clear(void)
{
	note_only_pending(&ozz_test.threads[0]);
	note_only_pending(&ozz_test.threads[1]);
	memset(ozz_history.buckets, 0, sizeof(ozz_history.buckets));
	ozz_history.used = 0;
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
	if (!ozz_history_has_room())
		ozz_history_clear();
	ozz_history_append(writer, store, undoable);
}

/**
 * ozz_history_read() - Choose the value that a load returns.
 * @reader: The running thread.
 * @granule: The word that it reads.
 * @mask: The bytes of it, less those of the reader's pending stores.
 * @steps: How many stores it should step back over, as far as it may.
 * @oldest: When the load had its address.
 *
 * Ordering: It never steps over a store that is older than the reader's floor or
 * @oldest, is the reader's own, or that the reader has seen before. Memory is read only
 * where the history has an entry, so that a device register never is.
 *
 * Return: The version. Its value is set only if it is an old one.
 */
struct ozz_version ozz_history_read(struct ozz_thread *reader, unsigned long granule, u64 mask,
				    unsigned int steps, u32 oldest)
{
	struct ozz_version version = {};
	u64 unchecked = mask;
	unsigned int walked = 0;
	bool loaded = false;
	struct ozz_entry *entries = ozz_history.entries, *entry;

	for (entry = &entries[*ozz_history_bucket(granule)]; mask && entry->time > reader->floor;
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
		if (steps && foreign && entry->undoable && !entry->observed &&
		    entry->time > oldest) {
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

/* Whether the other thread made the last store to these bytes, however long ago. */
bool ozz_history_is_foreign(const struct ozz_thread *reader, unsigned long granule, u64 mask)
{
	struct ozz_entry *entries = ozz_history.entries;
	struct ozz_entry *entry = &entries[*ozz_history_bucket(granule)];
	unsigned int walked;

	for (walked = 0; entry != entries && walked < LONGEST_WALK; walked++) {
		if (entry->granule == granule && (entry->mask & mask))
			return entry->writer != reader->index;
		entry = &entries[entry->older];
	}
	return false;
}

/* No earlier than @writer's last commit to @granule, unless that is below its floor. */
u32 ozz_history_last_store(const struct ozz_thread *writer, unsigned long granule)
{
	struct ozz_entry *entries = ozz_history.entries;
	struct ozz_entry *entry = &entries[*ozz_history_bucket(granule)];
	unsigned int walked;

	for (walked = 0; entry->time > writer->floor; walked++) {
		if (walked == LONGEST_WALK ||
		    (entry->granule == granule && entry->writer == writer->index))
			return entry->time;
		entry = &entries[entry->older];
	}
	return 0;
}

/* The entries keep their times, for whoever reads the memory after all. */
static void purge_granule(unsigned long granule)
{
	struct ozz_entry *entries = ozz_history.entries, *entry;

	for (entry = &entries[*ozz_history_bucket(granule)]; entry != entries;
	     entry = &entries[entry->older]) {
		if (entry->granule == granule)
			entry->undoable = false;
	}
}

/* The memory is being freed: its next user must not see what it held. */
void ozz_history_purge(unsigned long address, unsigned long size)
{
	unsigned long start;

	if (size > PAGE_SIZE) {
		forget();
		return;
	}
	for (start = round_down(address, OZZ_STRETCH); start < address + size;
	     start += OZZ_STRETCH) {
		u64 written = ozz_test.threads[0].written[ozz_stretch_of(start)] |
			      ozz_test.threads[1].written[ozz_stretch_of(start)];

		for (; written; written &= written - 1) {
			unsigned long granule = start + __ffs64(written) * OZZ_GRANULE;

			if (granule + OZZ_GRANULE > address && granule < address + size)
				purge_granule(granule);
		}
	}
}
