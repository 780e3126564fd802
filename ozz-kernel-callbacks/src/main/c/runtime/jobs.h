/* SPDX-License-Identifier: GPL-2.0 */
/* Walks the host's batch of jobs, rewinding the machine between them if it can. */
#ifndef OZZ_RUNTIME_JOBS_H
#define OZZ_RUNTIME_JOBS_H

#include "ozz_protocol.h"
#include <linux/types.h>

/* The job in progress. */
extern const struct ozz_job *ozz_job;
extern bool ozz_comparing;
extern bool ozz_skip_stacks;
extern bool ozz_logs_own_stack;

struct ozz_result *ozz_job_result(void);
struct ozz_call_result *ozz_call_result(unsigned int call);
const struct ozz_call *ozz_call_of_job(unsigned int call);

long ozz_next_job(void __user *script);
void ozz_share_set_up(void);
void ozz_end_job(bool left_blocked);
unsigned long ozz_job_age(void);
bool ozz_job_overdue(void);

#endif
