/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the code that interrupts and kernel threads run, where nothing is reordered. */
#ifndef OZZ_RUNTIME_OUTSIDERS_H
#define OZZ_RUNTIME_OUTSIDERS_H

#include <linux/types.h>

/* While set, the callbacks stay armed between calls too. */
extern bool ozz_watches_outsiders;

void ozz_note_outsider(u64 word);

#endif
