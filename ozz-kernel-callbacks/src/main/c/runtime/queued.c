// SPDX-License-Identifier: GPL-2.0
/* Work that does not fit these tables still runs, as code outside the job. */
#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/kcov.h>
#include <linux/sched.h>

#include "clock.h"
#include "lock.h"
#include "queued.h"

#define MOST_QUEUED 128
#define MOST_FUNCTIONS 128
/* These two end the chain of a timer that arms itself again. */
#define MOST_OCCURRENCES 4
#define GREATEST_DEPTH 5

static struct ozz_queued queued[MOST_QUEUED];
static struct count {
	unsigned long function;
	int call;
	int pieces;
} counts[MOST_FUNCTIONS];
static int queued_used, counts_used;
static bool locked;

#define for_each_queued(entry) for (entry = queued; entry < queued + queued_used; entry++)

static struct ozz_queued *find(unsigned long object)
{
	struct ozz_queued *entry;

	for_each_queued(entry) {
		if (entry->object == object)
			return entry;
	}
	return NULL;
}

static int next_occurrence(const struct ozz_queued *work)
{
	struct count *count;

	for (count = counts; count < counts + counts_used; count++) {
		if (count->function == work->function && count->call == work->call)
			return ++count->pieces;
	}
	if (counts_used == MOST_FUNCTIONS)
		return INT_MAX;
	counts[counts_used++] = (struct count){ work->function, work->call, 1 };
	return 1;
}

/* Sets the occurrence, and returns whether the work is to be followed. */
bool ozz_number_queued(struct ozz_queued *work)
{
	unsigned long flags = ozz_lock(&locked);
	const struct ozz_queued *known = find(work->object);

	/* A timer that is moved still fires only once. */
	if (known && known->call == work->call && known->function == work->function)
		work->occurrence = known->occurrence;
	else
		work->occurrence = next_occurrence(work);
	ozz_unlock(&locked, flags);
	return work->occurrence <= MOST_OCCURRENCES && work->depth <= GREATEST_DEPTH;
}

void ozz_add_queued(const struct ozz_queued *work)
{
	unsigned long flags = ozz_lock(&locked);
	struct ozz_queued *entry = find(work->object);

	if (!entry && queued_used < MOST_QUEUED)
		entry = &queued[queued_used++];
	if (entry)
		*entry = *work;
	ozz_unlock(&locked, flags);
}

/* A timer leaves its queue both when it is cancelled and when it is about to fire. */
void ozz_mark_unqueued(unsigned long object)
{
	struct ozz_queued *entry;
	unsigned long flags;

	if (!READ_ONCE(queued_used))
		return;
	flags = ozz_lock(&locked);
	entry = find(object);
	if (entry)
		entry->unqueued = true;
	ozz_unlock(&locked, flags);
}

/* Work whose argument says nothing is known by its function. A task's @function is 0. */
bool ozz_take_queued(unsigned long function, unsigned long object, struct ozz_queued *work)
{
	struct ozz_queued *entry;
	unsigned long flags;
	bool found;

	if (!READ_ONCE(queued_used) || in_nmi())
		return false;
	flags = ozz_lock(&locked);
	entry = find(object) ?: find(function);
	found = entry &&
		(function ? entry->function == function : entry->kind == OZZ_THREAD_KTHREAD);
	if (found) {
		*work = *entry;
		*entry = queued[--queued_used];
	}
	ozz_unlock(&locked, flags);
	return found;
}

/* Work that is long overdue has been cancelled. The wheel rounds a far timer up. */
static bool is_near(const struct ozz_queued *entry)
{
	long left = entry->due - jiffies;

	if (entry->kind != OZZ_THREAD_TIMER)
		return ozz_may_yet_come(entry->since);
	return left <= OZZ_FARTHEST_TIMER && left >= -HZ;
}

/* Until the next work of these @kinds may run, or 0 if none will. OZZ_NONE is every @call. */
unsigned long ozz_ticks_to_wait(int call, unsigned long kinds)
{
	const struct ozz_queued *entry;
	unsigned long flags = ozz_lock(&locked);
	long least = 0;

	for_each_queued(entry) {
		if (!entry->unqueued && (kinds & BIT(entry->kind)) && is_near(entry) &&
		    (call == OZZ_NONE || call == entry->call))
			least = min_not_zero(least, max((long)(entry->due - jiffies), 1L));
	}
	ozz_unlock(&locked, flags);
	return least;
}

/* Whether a timer is left that has not fired. */
bool ozz_missed_timer(void)
{
	const struct ozz_queued *entry;
	unsigned long flags = ozz_lock(&locked);
	bool any = false;

	for_each_queued(entry)
		any |= entry->kind == OZZ_THREAD_TIMER && !entry->ends_sleep &&
		       time_before_eq(entry->due, jiffies + OZZ_FARTHEST_TIMER);
	ozz_unlock(&locked, flags);
	return any;
}

void ozz_forget_queued(void)
{
	unsigned long flags = ozz_lock(&locked);

	queued_used = counts_used = 0;
	ozz_unlock(&locked, flags);
}

/* A name outlasts a rebuild. Context: The callbacks must ignore the caller. */
void ozz_name_queued(const struct ozz_queued *work, char name[OZZ_NAME_BYTES])
{
	unsigned int mode = current->kcov_mode;
	char text[KSYM_SYMBOL_LEN];
	size_t length;

	WRITE_ONCE(current->kcov_mode, KCOV_MODE_DISABLED);
	if (work->function)
		sprint_symbol_no_offset(text, work->function);
	else
		strscpy(text, ((struct task_struct *)work->object)->comm, TASK_COMM_LEN);
	/* A module's name follows a function's, and a process id a task's. */
	length = strcspn(text, " ");
	while (!work->function && length && !isalpha(text[length - 1]))
		length--;
	memset(name, 0, OZZ_NAME_BYTES);
	memcpy(name, text, min_t(size_t, length, OZZ_NAME_BYTES - 1));
	WRITE_ONCE(current->kcov_mode, mode);
}
