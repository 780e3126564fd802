// SPDX-License-Identifier: GPL-2.0
/*
 * A delayed store really happens, and the buffer keeps the bytes it replaced.
 * They go back while the other thread runs, which therefore misses the store
 * however it reads, from assembly too. So to commit a store of the running
 * thread is mere bookkeeping.
 */
#include <linux/bitmap.h>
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

static void commit_oldest(struct ozz_thread *thread, int count)
{
	int i;

	for (i = 0; i < count; i++)
		ozz_history_record(thread, &thread->pending[i], true);
	thread->pending_count -= count;
	memmove(thread->pending, thread->pending + count,
		thread->pending_count * sizeof(*thread->pending));
}

void ozz_buffer_flush(struct ozz_thread *thread)
{
	if (thread->pending_count)
		commit_oldest(thread, thread->pending_count);
}

void ozz_buffer_delay(struct ozz_thread *thread, const struct ozz_store *store)
{
	if (thread->pending_count == OZZ_BUFFERED_STORES)
		commit_oldest(thread, 1);
	thread->pending[thread->pending_count++] = *store;
	ozz_note_written(thread, store->granule);
}

static bool must_precede(const struct ozz_store *earlier, const struct ozz_store *later)
{
	return earlier->line < later->line || ozz_order_of(later->word) == OZZ_ORDER_RELEASE ||
	       (earlier->granule == later->granule && (earlier->mask & later->mask));
}

/**
 * ozz_buffer_commit() - Commit the stores that must precede one made now.
 * @thread: The running thread.
 * @address: The start of the new store.
 * @size: Its length, or 0 if its place is not known.
 * @line: Stores made before this many smp_wmb() are committed too.
 *
 * Ordering: Each store takes along those that must precede it in turn, and all
 * commit oldest first.
 */
void ozz_buffer_commit(struct ozz_thread *thread, unsigned long address, unsigned long size,
		       u32 line)
{
	DECLARE_BITMAP(due, OZZ_BUFFERED_STORES) = {};
	struct ozz_store *pending = thread->pending;
	int count = thread->pending_count, kept = 0, i, j;

	for (i = count - 1; i >= 0; i--) {
		if (!test_bit(i, due) && pending[i].line >= line &&
		    !(pending[i].mask & ozz_mask(pending[i].granule, address, size)))
			continue;
		__set_bit(i, due);
		for (j = 0; j < i; j++) {
			if (must_precede(&pending[j], &pending[i]))
				__set_bit(j, due);
		}
	}
	for (i = 0; i < count; i++) {
		if (test_bit(i, due))
			ozz_history_record(thread, &pending[i], true);
		else if (kept++ != i)
			pending[kept - 1] = pending[i];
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

/* Puts hidden stores back, still pending, over whatever was written since. */
void ozz_buffer_reveal(struct ozz_thread *thread)
{
	int i;

	if (!thread->hidden)
		return;
	for (i = 0; i < thread->pending_count; i++) {
		struct ozz_store *store = &thread->pending[i];

		store->replaced = ozz_peek(store->granule);
		poke(store, store->value);
	}
	thread->hidden = false;
}
