/* SPDX-License-Identifier: GPL-2.0 */
/* Brings the two threads of a pair to the gate, and starts their test. */
#ifndef OZZ_RUNTIME_MEETING_H
#define OZZ_RUNTIME_MEETING_H

#include "pieces.h"

/* A call that has queued the other thread, and is to be held as soon as it could be moved. */
extern struct task_struct *ozz_cause_to_hold;

void ozz_begin_call_of_pair(unsigned int call, int index);
void ozz_end_call_of_pair(void);
void ozz_call_of_pair_exits(void);
bool ozz_pair_has_started(unsigned int call);
void ozz_end_pair(void);
void ozz_cancel_meeting(void);
void ozz_forget_meeting(void);

void ozz_claim_queued(struct ozz_queued *work);
void ozz_piece_arrives(struct ozz_open_piece *piece, bool holds_lock);
void ozz_hold_cause(const struct ozz_access *access);

static inline void ozz_hold_cause_if_due(const struct ozz_access *access)
{
	if (unlikely(ozz_cause_to_hold == current))
		ozz_hold_cause(access);
}

#endif
