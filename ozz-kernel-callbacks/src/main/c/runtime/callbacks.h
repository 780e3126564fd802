/* SPDX-License-Identifier: GPL-2.0 */
/* What the pass calls, while ozz_armed is set. */
#ifndef OZZ_RUNTIME_CALLBACKS_H
#define OZZ_RUNTIME_CALLBACKS_H

#include "test.h"

u64 ozz_load_value(unsigned long address, unsigned long size, u64 word);
void ozz_store_value(unsigned long address, unsigned long size, u64 word, u64 value);
void ozz_access_begin(unsigned long address, unsigned long size, u64 word);
void ozz_access_end(u64 word, u64 succeeded);
void ozz_event(u64 word);

/* For hooks: the running thread if that is the caller, else NULL. */
struct ozz_thread *ozz_enter(void);

static inline void ozz_leave(struct ozz_thread *thread)
{
	barrier();
	thread->inside = false;
}

#endif
