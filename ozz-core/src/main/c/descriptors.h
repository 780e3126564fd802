/* SPDX-License-Identifier: Apache-2.0 */
/* Programs name descriptors by number, so the executor keeps its own apart. */
#ifndef EXECUTOR_DESCRIPTORS_H
#define EXECUTOR_DESCRIPTORS_H

#include "ozz_protocol.h"

enum own_descriptor {
	FIRST_OWN_DESCRIPTOR = OZZ_PROGRAM_DESCRIPTORS,
	TAP_DESCRIPTOR = FIRST_OWN_DESCRIPTOR,
	FIRST_NETWORK_DESCRIPTOR,
	SANDBOX_NETWORK_DESCRIPTOR,
	FIRST_SPARE_DESCRIPTOR,
};

/* Moves @file to its place. Does nothing if @file is the -1 of a failed call. */
void keep_as(int file, enum own_descriptor place);

/* Moves @file out of the programs' range, and returns where to. Passes -1 on. */
int set_aside(int file);

/* Closes @file, and returns @result with errno as it was. */
long close_after(int file, long result);

/* Fails as a system call does. */
long fail_with(int error);

#endif
