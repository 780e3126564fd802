/* SPDX-License-Identifier: Apache-2.0 */
/* The clean process state that each program starts from. */
#ifndef EXECUTOR_SANDBOX_H
#define EXECUTOR_SANDBOX_H

#include <stdbool.h>
#include <sys/types.h>

/* In init: all that a process can inherit, so that a job need not pay for it. */
void prepare_sandbox(void);
void make_work_folder(void);
void enter_sandbox(bool snapshots);

/* In init: removes what outlives a job's process. */
void clear_leftovers(pid_t process);

#endif
