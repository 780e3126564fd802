/* SPDX-License-Identifier: GPL-2.0 */
/* Each thread's delayed stores. */
#ifndef OZZ_RUNTIME_STORE_BUFFER_H
#define OZZ_RUNTIME_STORE_BUFFER_H

#include "test.h"

void ozz_buffer_delay(struct ozz_thread *thread, const struct ozz_store *store);
void ozz_buffer_commit(struct ozz_thread *thread, unsigned long address, unsigned long size,
		       u32 line);
void ozz_buffer_commit_unlocks(struct ozz_thread *thread);
void ozz_buffer_flush(struct ozz_thread *thread);
void ozz_buffer_withdraw(struct ozz_thread *thread);
u64 ozz_buffer_bytes(const struct ozz_thread *thread, unsigned long granule);
bool ozz_buffer_precedes(const struct ozz_thread *thread, const struct ozz_access *access);
void ozz_buffer_commit_hidden(struct ozz_thread *thread, const struct ozz_access *access);
void ozz_buffer_hide(struct ozz_thread *thread);
void ozz_buffer_reveal(struct ozz_thread *thread);

#endif
