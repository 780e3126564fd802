/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up what the job asks for, of a lone call or a pair, and arms the callbacks. */
#ifndef OZZ_RUNTIME_ARMING_H
#define OZZ_RUNTIME_ARMING_H

#include "pieces.h"

void ozz_arm_lone_call(unsigned int call);
void ozz_arm_pair(struct ozz_thread *thread, const unsigned int calls[OZZ_THREADS],
		  struct ozz_open_piece *const pieces[OZZ_THREADS]);

#endif
