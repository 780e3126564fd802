/* SPDX-License-Identifier: Apache-2.0 */
/* Runs a job's calls in the order of its script. */
#ifndef EXECUTOR_SCRIPT_H
#define EXECUTOR_SCRIPT_H

#include <stdbool.h>

/* Ends the process after a job, unless the job asks to keep it. */
_Noreturn void run_jobs(bool snapshots);

#endif
