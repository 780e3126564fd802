#include "calls.h"

/* Wider than 32 bits, and equal to OTHER_SITE in the low ones. */
#define SITE 0x700000009ull
#define OTHER_SITE 9

static void pass(const char *name, int times, ozz_word thread, ozz_word site, ozz_word when)
{
	while (times--) {
		report(name, reached(thread, site, when));
	}
}

static void report_copy(void)
{
	const ozz_word *copy = (const ozz_word *)PLAN_COPY;
	const ozz_word *end = (const ozz_word *)(PLAN_REQUESTS + PLAN->requests);

	for (const ozz_word *word = (const ozz_word *)PLAN; word < end; word++) {
		report("copy", *copy++);
	}
}

static void largest_plan(void)
{
	int in_order = 0;

	*PLAN = (struct ozz_plan){ 0, OZZ_MAX_POINTS, OZZ_MAX_REQUESTS };
	for (int i = 0; i < OZZ_MAX_POINTS; i++) {
		PLAN_POINTS[i] = (struct ozz_point){ 0, SITE, i + 1, OZZ_WHEN_AFTER, 0 };
	}
	load_test();
	for (int i = 0; i < OZZ_MAX_POINTS; i++) {
		in_order += reached(0, SITE, OZZ_WHEN_AFTER) == i + 1;
	}
	report("largest", in_order);
}

void points(void)
{
	report("version", hypercall(OZZ_HC_HELLO, 0, 0, 0));
	*PLAN = (struct ozz_plan){ 1, 4, 1 };
	PLAN_POINTS[0] = (struct ozz_point){ 0, SITE, 3, OZZ_WHEN_BEFORE, 0 };
	PLAN_POINTS[1] = (struct ozz_point){ 0, SITE, 1, OZZ_WHEN_AFTER, 0 };
	PLAN_POINTS[2] = (struct ozz_point){ 1, SITE, 2, OZZ_WHEN_BEFORE, 1 };
	PLAN_POINTS[3] = (struct ozz_point){ 0, SITE, 5, OZZ_WHEN_BEFORE, 1 };
	PLAN_REQUESTS[0] = (struct ozz_request){ 1, 8, 6, OZZ_ACTION_READ_OLD_VALUE, 2 };
	report("loaded", load_test());
	report_copy();

	pass("other-site", 3, 0, OTHER_SITE, OZZ_WHEN_BEFORE);
	pass("before", 6, 0, SITE, OZZ_WHEN_BEFORE);
	pass("after", 2, 0, SITE, OZZ_WHEN_AFTER);
	pass("other-thread", 3, 1, SITE, OZZ_WHEN_BEFORE);

	load_test();
	pass("reloaded", 1, 0, SITE, OZZ_WHEN_BEFORE);
	checkpoint(0);
	pass("from-checkpoint", 2, 0, SITE, OZZ_WHEN_BEFORE);
	largest_plan();
	if (ROUND++ == 0) {
		rewind_to(0);
	}
}
