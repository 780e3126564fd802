/* SPDX-License-Identifier: Apache-2.0 */
/* The syz_* calls, which the executor makes up from system calls. */
#ifndef EXECUTOR_PSEUDO_H
#define EXECUTOR_PSEUDO_H

#include "ozz_protocol.h"

/* Fails as a system call does: with -1 and errno. */
long pseudo_call(enum ozz_pseudo_call call, const ozz_word *arguments);

#endif
