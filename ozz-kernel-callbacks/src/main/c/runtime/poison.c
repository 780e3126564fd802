// SPDX-License-Identifier: GPL-2.0
/*
 * A load that misses the first store to new memory reads whatever was there,
 * which is often a harmless zero. The poison is no valid pointer, and the host
 * knows it when it reaches user space.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "../../mm/slab.h"
#include "hook_declarations.h"
#include "jobs.h"
#include "poison.h"

/* Each page that is written makes a rewind slower. */
#define MOST_POISONED SZ_32K

/* Not memset(), whose string instruction TCG runs byte by byte. */
static void poison(void *memory, unsigned long bytes)
{
	volatile u64 *word = memory, *end = word + min(bytes, MOST_POISONED + 0UL) / sizeof(*word);

	while (word < end)
		*word++ = REPEAT_BYTE(OZZ_POISON);
}

void ozz_poison_object(const struct kmem_cache *cache, unsigned long object, gfp_t flags)
{
	/* The objects of such caches keep their contents from one use to the next. */
	if (ozz_job && !(flags & __GFP_ZERO) && !cache->ctor &&
	    !(cache->flags & SLAB_TYPESAFE_BY_RCU))
		poison((void *)object, cache->object_size);
}

void ozz_new_pages(unsigned long page, unsigned long order, unsigned long zeroed)
{
	if (ozz_job && !zeroed && ozz_poisons_pages())
		poison(page_address((struct page *)page), PAGE_SIZE << order);
}
