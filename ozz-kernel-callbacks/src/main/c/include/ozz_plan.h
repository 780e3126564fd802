/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/*
 * The plan of one test, as the host writes it and a scheduler reads it.
 * Every field is a little-endian 64-bit word.
 */
#ifndef OZZ_PLAN_H
#define OZZ_PLAN_H

typedef unsigned long long ozz_word;

enum ozz_plan_limit {
	OZZ_THREADS = 2,
	OZZ_MAX_POINTS = 1024,
	OZZ_MAX_REQUESTS = 1024,
};

enum ozz_when {
	OZZ_WHEN_BEFORE,
	OZZ_WHEN_AFTER
};

enum ozz_action {
	OZZ_ACTION_DELAY_STORE,
	OZZ_ACTION_READ_OLD_VALUE,
	/* The read is made after the write at which its thread next switches. */
	OZZ_ACTION_READ_LATE
};

/* The other thread runs when @thread gets here. Occurrences count from 1. */
struct ozz_point {
	ozz_word thread;
	ozz_word site;
	ozz_word occurrence;
	ozz_word when;
	/* Where @thread goes on afterwards. Thread n starts on CPU n. */
	ozz_word cpu;
};

/* One access to reorder. */
struct ozz_request {
	ozz_word thread;
	ozz_word site;
	ozz_word occurrence;
	ozz_word action;
	/*
	 * How many stores an old load steps back over; 0 is all it may. For a long
	 * copy, the offset of the part that is delayed.
	 */
	ozz_word steps;
};

/* Followed by @points struct ozz_point, then @requests struct ozz_request. */
struct ozz_plan {
	ozz_word first_thread;
	ozz_word points;
	ozz_word requests;
};

#endif
