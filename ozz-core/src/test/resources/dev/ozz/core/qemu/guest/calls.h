/* The guest's side of the protocol. */
#pragma once

#include "machine.h"
#include "ozz_hypercall.h"

#define UNANSWERED 0x7fffffffffffffffll

/* The channel outlives rewinds, so scenarios count their rounds there. */
#define ROUND WORD_AT(CHANNEL)
#define PLAN_OFFSET PAGE
#define PLAN ((struct ozz_plan *)(CHANNEL + PLAN_OFFSET))
#define PLAN_POINTS ((struct ozz_point *)(PLAN + 1))
#define PLAN_REQUESTS ((struct ozz_request *)(PLAN_POINTS + PLAN->points))
#define PLAN_COPY SCRATCH
#define PLAN_COPY_SIZE 0x20000

static inline int32_t hypercall(ozz_word op, ozz_word a, ozz_word b, ozz_word c)
{
	volatile struct ozz_hypercall call = { OZZ_HYPERCALL_MAGIC, op, { a, b, c }, UNANSWERED };

	out32(OZZ_HYPERCALL_PORT, (uint32_t)&call);
	while (call.result == UNANSWERED) {
		relax();
	}
	return call.result;
}

static inline int32_t load_test(void)
{
	return hypercall(OZZ_HC_LOAD_TEST, PLAN_OFFSET, PLAN_COPY, PLAN_COPY_SIZE);
}

static inline int32_t reached(ozz_word thread, ozz_word site, ozz_word when)
{
	return hypercall(OZZ_HC_REACHED, thread, site, when);
}

static inline int32_t suspend(void)
{
	return hypercall(OZZ_HC_SUSPEND, 0, 0, 0);
}

static inline int32_t resume(ozz_word cpu)
{
	return hypercall(OZZ_HC_RESUME, cpu, 0, 0);
}

static inline int32_t checkpoint(ozz_word level)
{
	return hypercall(OZZ_HC_CHECKPOINT, level, 0, 0);
}

static inline int32_t rewind_to(ozz_word level)
{
	return hypercall(OZZ_HC_REWIND, level, 0, 0);
}

/* Lets the other CPU run for a while, whichever way QEMU runs the two. */
static inline void let_time_pass(void)
{
	uint32_t before = interrupts[0];

	start_timer(100000000, false);
	while (interrupts[0] == before) {
		wait_for_interrupt();
	}
}
