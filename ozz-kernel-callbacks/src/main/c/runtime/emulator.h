/* SPDX-License-Identifier: GPL-2.0 */
/* The memory model: what each kind of access and barrier does. */
#ifndef OZZ_RUNTIME_EMULATOR_H
#define OZZ_RUNTIME_EMULATOR_H

#include "test.h"

/* All of these are for the running thread of a pair. */
bool ozz_emulate_load(struct ozz_thread *thread, const struct ozz_access *access, u64 *old_value);
const void *ozz_emulate_copy(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_prepare_write(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_emulate_store(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_prepare_rmw(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_emulate_rmw(struct ozz_thread *thread, const struct ozz_access *access, bool succeeded);
void ozz_emulate_barrier(struct ozz_thread *thread, u64 word);
void ozz_emulate_opaque(struct ozz_thread *thread, u64 word);
void ozz_emulate_own_stack(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_emulate_free(struct ozz_thread *thread, unsigned long address, unsigned long size);
bool ozz_is_saved(const struct ozz_thread *thread, const struct ozz_access *access);
void ozz_fence(struct ozz_thread *thread);
void ozz_flush_both(struct ozz_thread *thread);
void ozz_fence_both(struct ozz_thread *thread);
void ozz_settle(struct ozz_thread *thread);

/* For the parts of the emulator. */
void ozz_emulate_newest(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_notice_hidden_stores(struct ozz_thread *thread, const struct ozz_access *access);

static inline void ozz_raise_floor(struct ozz_thread *thread, u32 time)
{
	if (!ozz_sabotaged(OZZ_IGNORE_WINDOW))
		thread->floor = max(thread->floor, time);
}

static inline void ozz_write_unseen(struct ozz_thread *thread)
{
	thread->wrote_unseen = ++ozz_test.clock;
	thread->unseen_heads = thread->heads;
}

#endif
