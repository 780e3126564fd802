/* SPDX-License-Identifier: GPL-2.0 */
/* Gives deferred work its time to run: after a call, the last call, and the teardown. */
#ifndef OZZ_RUNTIME_AWAITING_H
#define OZZ_RUNTIME_AWAITING_H

void ozz_await_work_of_call(void);
void ozz_await_work_of_script(void);
void ozz_await_work_of_job(void);

#endif
