/* SPDX-License-Identifier: GPL-2.0 OR Apache-2.0 */
/*
 * The site word: the constant that the pass hands to every callback.
 *
 * Its upper 48 bits are the site's id, a hash of its name in the source. The
 * rest says what happens there, so the runtime needs no table of sites.
 */
#ifndef OZZ_SITE_H
#define OZZ_SITE_H

enum ozz_site_layout {
	OZZ_SITE_KIND_MASK = 0x7,
	OZZ_SITE_ORDER_SHIFT = 3,
	OZZ_SITE_ORDER_MASK = 0xf,
	OZZ_SITE_ID_SHIFT = 16,
};

enum ozz_kind {
	OZZ_KIND_LOAD,
	OZZ_KIND_STORE,
	OZZ_KIND_RMW,
	OZZ_KIND_BARRIER,
	/* Code that reads or writes memory which the pass cannot name. */
	OZZ_KIND_OPAQUE,
	OZZ_KIND_SPIN,
	/* Only in a profile: the next write does not depend on this read's value. */
	OZZ_KIND_UNUSED_READ,
};

enum ozz_order {
	OZZ_ORDER_PLAIN,
	OZZ_ORDER_ONCE,
	/* An RMW with no result: not even smp_rmb() orders its read. */
	OZZ_ORDER_NO_RESULT,
	OZZ_ORDER_ACQUIRE,
	OZZ_ORDER_RELEASE,
	OZZ_ORDER_ACQUIRE_RELEASE,
	OZZ_ORDER_FULL,
	OZZ_ORDER_WMB,
	OZZ_ORDER_RMB,
	OZZ_ORDER_BEFORE_ATOMIC,
	OZZ_ORDER_AFTER_ATOMIC,
};

enum ozz_site_flag {
	/* The loaded value may reach an address. */
	OZZ_SITE_HEAD = 0x80,
	/* Never delayed, and never reads an old value. */
	OZZ_SITE_PINNED = 0x100,
	/* Part of a lock's implementation. */
	OZZ_SITE_LOCK = 0x200,
	/* With OZZ_SITE_LOCK: the lock has one holder at a time. */
	OZZ_SITE_EXCLUSIVE = 0x400,
	/* Without OZZ_SITE_LOCK, the same bit: one side of a copy or a fill. */
	OZZ_SITE_COPY = 0x400,
	/* KASAN checks this access. The callback for a scalar does so, as does a switch. */
	OZZ_SITE_CHECKED = 0x800,
	/* The address is an offset into this CPU's per-CPU area. */
	OZZ_SITE_PER_CPU = 0x1000,
};

/*
 * The origins of a scalar load or a copy: a second word, which says what its
 * address depends on. A slot is where the runtime keeps a time. Slot 0 is none.
 */
enum ozz_origins_layout {
	OZZ_ORIGIN_SLOT_BITS = 12,
	/* The slot that is to hold what the loaded value depends on. */
	OZZ_ORIGIN_VALUE_SHIFT = 0,
	/* The slot that is to hold what the function's arguments may depend on. */
	OZZ_ORIGIN_ENTRY_SHIFT = 12,
	/* The slots of the values that the address is computed from. */
	OZZ_ORIGIN_SOURCES_SHIFT = 24,
	OZZ_ORIGIN_SOURCES = 3,
	/* A bit: the address may depend on any earlier head. */
	OZZ_ORIGIN_ANY_SHIFT = 60,
	/* A bit: the value may be returned as a narrow integer. */
	OZZ_ORIGIN_RETURNED_SHIFT = 61,
};

enum ozz_offer_limit {
	/* How many earlier reads one store may overtake. */
	OZZ_OFFERED_READS = 4,
};

#endif
