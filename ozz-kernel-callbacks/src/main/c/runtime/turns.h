/* SPDX-License-Identifier: GPL-2.0 */
/* Lets one thread of a test run at a time. */
#ifndef OZZ_RUNTIME_TURNS_H
#define OZZ_RUNTIME_TURNS_H

#include "test.h"

void ozz_add_outside_interest(int change);
void ozz_join(struct ozz_thread *thread, int index);
void ozz_wait_at_gate(struct ozz_thread *thread, bool (*goes_on)(void));
bool ozz_meet_at_gate(struct ozz_thread *partner, bool (*goes_on)(void));
void ozz_start(struct ozz_thread *thread, const struct ozz_plan *plan);
bool ozz_reach(struct ozz_thread *thread, const struct ozz_access *access, enum ozz_when when);
void ozz_spin(struct ozz_thread *thread);
void ozz_await_late_read(struct ozz_thread *thread);
void ozz_outsider_waits(void);
void ozz_sleep(struct ozz_thread *thread);
void ozz_await_grace(struct ozz_thread *thread);
void ozz_wake(struct ozz_thread *thread);
void ozz_finish(struct ozz_thread *thread);
void ozz_abandon(void);
void ozz_hold_ticks(bool hold);

#endif
