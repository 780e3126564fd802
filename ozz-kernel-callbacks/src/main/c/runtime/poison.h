/* SPDX-License-Identifier: GPL-2.0 */
/* Fills newly allocated memory, so that reading it before its first store shows. */
#ifndef OZZ_RUNTIME_POISON_H
#define OZZ_RUNTIME_POISON_H

#include <linux/mm.h>
#include <linux/slab.h>

void ozz_poison_object(const struct kmem_cache *cache, unsigned long object, gfp_t flags);

/* These options rely on what free pages hold. */
static inline bool ozz_poisons_pages(void)
{
	return !want_init_on_free() && !IS_ENABLED(CONFIG_SLUB_DEBUG_ON);
}

#endif
