/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Faster jumps into the kernel's image, for one TCG thread.
 *
 * A page may be remapped at any time, so QEMU looks up the target of each
 * return, and of each call to another page, in a small cache that every TLB
 * flush empties. An instrumented kernel makes a call for nearly every access,
 * and every rewind is a flush. But x86-64 Linux never remaps its image, so
 * calls into it can be linked for good, and returns can use a lasting table.
 * Writes to the image still discard its translations.
 */
#ifndef HW_OZZ_KERNEL_TEXT_H
#define HW_OZZ_KERNEL_TEXT_H

#include "exec/exec-all.h"
#include "tcg/tcg.h"

void ozz_kernel_text_enable(void);

/* Whether a jump to @pc may be linked from any page. */
bool ozz_kernel_text_holds(vaddr pc);

/* Emits a jump to the block at @pc, which falls through if none is known. */
void ozz_kernel_text_gen_jump(TCGv_i64 pc);

void ozz_kernel_text_remember(CPUState *cpu, const TranslationBlock *tb);
void ozz_kernel_text_forget(const TranslationBlock *tb);
void ozz_kernel_text_forget_all(void);

/* Only lookups see breakpoints, so one in the image ends the short cut. */
void ozz_kernel_text_breakpoint(CPUState *cpu, vaddr pc);

#endif
