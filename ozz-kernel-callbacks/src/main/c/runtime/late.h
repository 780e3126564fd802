/* SPDX-License-Identifier: GPL-2.0 */
/* A read that a later write overtakes. */
#ifndef OZZ_RUNTIME_LATE_H
#define OZZ_RUNTIME_LATE_H

#include "test.h"

bool ozz_late_is_wanted(const struct ozz_thread *thread, const struct ozz_access *access);
bool ozz_late_repeats(const struct ozz_thread *thread, const struct ozz_access *access);
void ozz_late_finish(struct ozz_thread *thread);
void ozz_late_open(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_late_pass(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_late_take_back(struct ozz_thread *thread);
void ozz_late_notice(struct ozz_thread *thread, const struct ozz_access *access);
/* The pass calls this after each write at which it has offered a read. */
unsigned long ozz_taken_back(u64 word);

/* Whether @access is the write of a copy whose read is open. */
static inline bool ozz_is_late_copy(const struct ozz_thread *thread,
				    const struct ozz_access *access)
{
	return thread->late.open && thread->late.destination == access->address;
}

#endif
