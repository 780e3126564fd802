// SPDX-License-Identifier: GPL-2.0
/*
 * A delayed store really happens, and the buffer keeps the bytes it replaced.
 * They go back while the other thread runs, which therefore misses the store
 * however it reads, from assembly too. So to commit a store of the running
 * thread is mere bookkeeping.
 */
#include <linux/irqflags.h>
#include <linux/string.h>

#include "history.h"
#include "store_buffer.h"

/* Writes only the store's own bytes: their neighbours may be another CPU's. */
static void poke(const struct ozz_store *store, u64 value)
{
	unsigned int first = __ffs64(store->mask) / 8;
	unsigned int size = fls64(store->mask) / 8 - first;

	if (is_power_of_2(size)) {
		ozz_store(store->granule + first, size, value >> 8 * first);
		return;
	}
	for (; size; size--, first++)
		ozz_store(store->granule + first, 1, value >> 8 * first);
}

static bool is_update(const struct ozz_store *store)
{
	return ozz_kind_of(store->word) == OZZ_KIND_RMW;
}

static bool overlaps(const struct ozz_store *store, unsigned long address, unsigned long size)
{
	return store->mask & ozz_mask(store->granule, address, size);
}

static bool is_of_late_read(const struct ozz_thread *thread, const struct ozz_store *store)
{
	return store->late_read && store->late_read == thread->late.number;
}

static void commit(struct ozz_thread *thread, const struct ozz_store *store)
{
	ozz_history_record(thread, store, !(store->word & OZZ_SITE_PINNED));
	if (is_of_late_read(thread, store))
		thread->late.open = false;
	if (ozz_releases(store->word))
		ozz_order_late_read(thread);
}

static void commit_oldest(struct ozz_thread *thread, int count)
{
	int i;

	for (i = 0; i < count; i++)
		commit(thread, &thread->pending[i]);
	thread->pending_count -= count;
	memmove(thread->pending, thread->pending + count,
		thread->pending_count * sizeof(*thread->pending));
}

void ozz_buffer_flush(struct ozz_thread *thread)
{
	ozz_order_late_read(thread);
	if (thread->pending_count)
		commit_oldest(thread, thread->pending_count);
}

void ozz_buffer_delay(struct ozz_thread *thread, const struct ozz_store *store)
{
	struct ozz_store *entry;

	if (thread->pending_count == OZZ_BUFFERED_STORES)
		commit_oldest(thread, OZZ_BUFFERED_STORES / 8);
	entry = &thread->pending[thread->pending_count++];
	*entry = *store;
	entry->overwrites = ozz_may_have_written(thread, store->granule);
	ozz_note_written(thread, store->granule);
}

/*
 * Commits the stores that are marked as due, and those from before @line.
 * Each takes along those that must precede it in turn, and all go oldest first.
 */
static void commit_due(struct ozz_thread *thread, u32 line)
{
	struct ozz_store *pending = thread->pending;
	int count = thread->pending_count, kept = 0, i, j;
	bool released = false;

	for (i = count - 1; i >= 0; i--) {
		pending[i].due |= released || pending[i].line < line;
		if (!pending[i].due)
			continue;
		line = max(line, pending[i].line);
		released |= ozz_releases(pending[i].word) && !ozz_sabotaged(OZZ_IGNORE_RELEASE);
		for (j = 0; pending[i].overwrites && !released && j < i; j++) {
			pending[j].due |= pending[j].granule == pending[i].granule &&
					  (pending[j].mask & pending[i].mask);
		}
	}
	for (i = 0; i < count; i++) {
		if (pending[i].due)
			commit(thread, &pending[i]);
		else if (kept++ != i)
			pending[kept - 1] = pending[i];
	}
	thread->pending_count = kept;
}

/**
 * ozz_buffer_commit() - Commit the stores that must precede one made now.
 * @thread: The running thread.
 * @address: The start of the new store.
 * @size: Its length, or 0 if its place is not known.
 * @line: Stores made before this many smp_wmb() are committed too.
 */
void ozz_buffer_commit(struct ozz_thread *thread, unsigned long address, unsigned long size,
		       u32 line)
{
	int i;

	if (!thread->pending_count ||
	    (thread->pending[0].line >= line && ozz_within_granule(address, size) &&
	     !(size && ozz_may_have_written(thread, address))))
		return;
	for (i = 0; i < thread->pending_count; i++)
		thread->pending[i].due = overlaps(&thread->pending[i], address, size);
	commit_due(thread, line);
}

/* An unlock and a later lock order all before the one and all after the other. */
void ozz_buffer_commit_unlocks(struct ozz_thread *thread)
{
	int i;

	if (ozz_sabotaged(OZZ_IGNORE_UNLOCK_LOCK))
		return;
	for (i = 0; i < thread->pending_count; i++)
		thread->pending[i].due = ozz_unlocks(thread->pending[i].word);
	commit_due(thread, 0);
}

/* Undoes the stores of the open read, on whose bytes no later one lies. */
void ozz_buffer_withdraw(struct ozz_thread *thread)
{
	struct ozz_store *pending = thread->pending;
	int kept = 0, i;

	for (i = 0; i < thread->pending_count; i++) {
		if (is_of_late_read(thread, &pending[i]))
			poke(&pending[i], pending[i].replaced);
		else
			pending[kept++] = pending[i];
	}
	thread->pending_count = kept;
}

/* The bytes of @granule that hold pending stores of @thread. */
u64 ozz_buffer_bytes(const struct ozz_thread *thread, unsigned long granule)
{
	u64 bytes = 0;
	int i;

	for (i = 0; i < thread->pending_count; i++) {
		if (thread->pending[i].granule == granule)
			bytes |= thread->pending[i].mask;
	}
	return bytes;
}

/* No write may come between the halves of an RMW, and nobody may find an unlocked lock held. */
static bool must_commit_before(const struct ozz_store *store, const struct ozz_access *access)
{
	bool writes = ozz_kind_of(access->word) != OZZ_KIND_LOAD;

	return overlaps(store, access->address, access->size) &&
	       (ozz_unlocks(store->word) ||
		(is_update(store) && writes && !ozz_sabotaged(OZZ_IGNORE_ATOMICITY)));
}

/* Whether a pending store of @thread must commit before somebody else makes @access. */
bool ozz_buffer_precedes(const struct ozz_thread *thread, const struct ozz_access *access)
{
	int i;

	if (ozz_within_granule(access->address, access->size) &&
	    !ozz_may_have_written(thread, access->address))
		return false;
	for (i = 0; i < thread->pending_count; i++) {
		if (must_commit_before(&thread->pending[i], access))
			return true;
	}
	return false;
}

/* Commits those stores of the parked @thread, under the pending ones of the running thread. */
void ozz_buffer_commit_hidden(struct ozz_thread *thread, const struct ozz_access *access)
{
	unsigned long flags;
	int i;

	raw_local_irq_save(flags);
	if (READ_ONCE(ozz_test.intruded))
		ozz_buffer_flush(ozz_other(thread));
	ozz_buffer_hide(ozz_other(thread));
	ozz_buffer_reveal(thread);
	for (i = 0; i < thread->pending_count; i++)
		thread->pending[i].due = must_commit_before(&thread->pending[i], access);
	commit_due(thread, 0);
	ozz_buffer_hide(thread);
	ozz_buffer_reveal(ozz_other(thread));
	raw_local_irq_restore(flags);
}

/**
 * ozz_buffer_hide() - Take the pending stores out of memory.
 * @thread: About to stop running.
 *
 * Context: Interrupts off, and the other CPU still. Nobody else has run since
 * the stores were made, or they would see them vanish.
 */
void ozz_buffer_hide(struct ozz_thread *thread)
{
	int i;

	for (i = thread->pending_count - 1; i >= 0; i--) {
		const struct ozz_store *store = &thread->pending[i];

		/* Overwritten unseen: it stays, and so must all before it. */
		if ((ozz_peek(store->granule) ^ store->value) & store->mask) {
			commit_oldest(thread, i + 1);
			break;
		}
		poke(store, store->replaced);
	}
	thread->hidden = true;
}

/* An RMW came before any write that went unseen, so the bytes of that write stay. */
static void keep_unseen_bytes(struct ozz_store *store, u64 present)
{
	u64 byte;

	if (!is_update(store) || ozz_sabotaged(OZZ_IGNORE_ATOMICITY))
		return;
	for (byte = 0xff; byte; byte <<= 8) {
		if ((present ^ store->replaced) & byte)
			store->value = (store->value & ~byte) | (present & byte);
	}
}

/* Puts hidden stores back, still pending, over whatever was written since. */
void ozz_buffer_reveal(struct ozz_thread *thread)
{
	int i;

	if (!thread->hidden)
		return;
	for (i = 0; i < thread->pending_count; i++) {
		struct ozz_store *store = &thread->pending[i];
		u64 present = ozz_peek(store->granule);

		keep_unseen_bytes(store, present);
		store->replaced = present;
		poke(store, store->value);
	}
	thread->hidden = false;
}
