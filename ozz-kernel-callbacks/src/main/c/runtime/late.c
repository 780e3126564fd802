// SPDX-License-Identifier: GPL-2.0
/*
 * A late read happens in its place, and stays open for as long as nothing
 * orders it. The pass knows the writes before which its value goes unused, and
 * offers it there. If the turn passes at such a write, the read is taken back,
 * with whatever it wrote, and the thread makes it again when it goes on. So
 * nothing is predicted: the first value was never used.
 */
#include <linux/export.h>

#include "emulator.h"
#include "late.h"
#include "store_buffer.h"
#include "trace.h"
#include "watch.h"

static bool is_scalar(const struct ozz_access *access)
{
	return is_power_of_2(access->size) && access->size <= OZZ_GRANULE;
}

static bool overlaps(const struct ozz_access *access, unsigned long address, unsigned long size)
{
	return access->address < address + size && address < access->address + access->size;
}

/* Whether @access is a late read that is being made again. It moves no further. */
bool ozz_late_repeats(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return unlikely(thread->late.repeating) &&
	       ozz_site_of(access->word) == ozz_site_of(thread->late.read.word);
}

void ozz_late_finish(struct ozz_thread *thread)
{
	thread->late.repeating = false;
	if (thread->late.past_rmb)
		ozz_raise_floor(thread, thread->seen);
}

/* Whether the test wants @access late, and its own order lets later writes pass it. */
bool ozz_late_is_wanted(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return access->watch && !access->clipped && !(access->word & OZZ_SITE_LOCK) &&
	       ozz_find_request(thread, access, OZZ_ACTION_READ_LATE) &&
	       (!ozz_acquires(access->word) || ozz_sabotaged(OZZ_IGNORE_BARRIERS_WHEN_LATE));
}

/* Context: @access has just read, and written too if it is an RMW. */
void ozz_late_open(struct ozz_thread *thread, const struct ozz_access *access)
{
	thread->late = (struct ozz_late){
		.open = true,
		.task = current,
		.level = interrupt_context_level(),
		.read = *access,
		.value = is_scalar(access) ? ozz_load(access->address, access->size) : 0,
		.number = thread->late.number + 1,
	};
}

static bool is_second_half_of_copy(const struct ozz_thread *thread, const struct ozz_access *access)
{
	return thread->open_count && !thread->late.destination &&
	       ozz_kind_of(access->word) == OZZ_KIND_STORE &&
	       thread->open[thread->open_count - 1].word == thread->late.read.word;
}

/* Closes the open read, unless @access may come before it. */
void ozz_late_pass(struct ozz_thread *thread, const struct ozz_access *access)
{
	struct ozz_late *late = &thread->late;
	enum ozz_kind kind = ozz_kind_of(access->word);
	bool reads = (kind == OZZ_KIND_LOAD || kind == OZZ_KIND_RMW) &&
		     ozz_order_of(access->word) != OZZ_ORDER_NO_RESULT;

	/* An offer names a site, and means its latest run. */
	if (ozz_site_of(access->word) == ozz_site_of(late->read.word) ||
	    overlaps(access, late->read.address, late->read.size) ||
	    overlaps(access, late->destination, late->destination ? late->read.size : 0) ||
	    kind == OZZ_KIND_OPAQUE || access->clipped) {
		late->open = false;
	} else if (is_second_half_of_copy(thread, access)) {
		late->destination = access->address;
	} else if (reads && late->past_rmb) {
		ozz_order_late_read(thread);
	}
}

/* Context: Interrupts off, and the turn is about to pass. */
void ozz_late_take_back(struct ozz_thread *thread)
{
	struct ozz_late *late = &thread->late;
	const struct ozz_access *read = &late->read;

	/* Code that the pass never saw may have written there. */
	if (!late->open || !late->offered ||
	    (is_scalar(read) && ozz_load(read->address, read->size) != late->value))
		return;
	late->open = false;
	late->taken = true;
	ozz_buffer_withdraw(thread);
	/* So that the other thread's accesses there take no short cut. */
	ozz_note_written(thread, read->address);
}

/* Reports that @access, of the other thread, came between the write and the late read. */
void ozz_late_notice(struct ozz_thread *thread, const struct ozz_access *access)
{
	const struct ozz_access *read = &thread->late.read;

	if (!overlaps(access, read->address, read->size) ||
	    (ozz_kind_of(access->word) == OZZ_KIND_LOAD && ozz_kind_of(read->word) != OZZ_KIND_RMW))
		return;
	ozz_trace_reordering(&(struct ozz_reordering){
		.action = OZZ_ACTION_READ_LATE,
		.thread = thread->index,
		.site = ozz_site_of(read->word),
		.occurrence = read->occurrence,
		.other_site = ozz_site_of(access->word),
		.address = read->address,
		.seen = is_scalar(read) ? ozz_load(read->address, read->size) : 0,
		.missed = thread->late.value,
	});
}

/*
 * Ends an offer. Returns the address of the read at @word if the caller must
 * make it again, which holds even if the test has been given up meanwhile.
 */
unsigned long ozz_taken_back(u64 word)
{
	int i;

	for (i = 0; i < OZZ_THREADS; i++) {
		struct ozz_thread *thread = &ozz_test.threads[i];
		struct ozz_late *late = &thread->late;

		if (late->task != current || late->level != interrupt_context_level() ||
		    thread->paused || thread->inside)
			continue;
		late->offered = false;
		if (late->taken && ozz_site_of(late->read.word) == ozz_site_of(word)) {
			WRITE_ONCE(late->taken, false);
			late->repeating = true;
			return late->read.address;
		}
	}
	return 0;
}
EXPORT_SYMBOL(ozz_taken_back);
