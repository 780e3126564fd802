/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "cpu.h"
#include "tcg/tcg-op.h"
#include "kernel-text.h"

/* Modules, which come and go, lie above. */
#define IMAGE_START 0xffffffff80000000
#define IMAGE_END 0xffffffffa0000000

/* A call takes five bytes, so no two nearby returns share an entry. */
#define GRAIN_BITS 2
#define ENTRY_BITS 4
#define ENTRIES (1 << 18)

/* What cpu_get_tb_cpu_state() adds to hflags. */
#define TRANSLATED_EFLAGS (IOPL_MASK | TF_MASK | RF_MASK | VM_MASK | AC_MASK)

/* All zeros match nothing, since the flags of 64-bit code are never zero. */
typedef struct Entry {
    uint64_t pc;
    uint32_t flags;
    /* From the epilogue, which lies in the same buffer of at most 2 GiB. */
    int32_t code;
} Entry;

QEMU_BUILD_BUG_ON(sizeof(Entry) != 1 << ENTRY_BITS);

static bool enabled;
static Entry table[ENTRIES];

void ozz_kernel_text_enable(void)
{
    enabled = true;
}

bool ozz_kernel_text_holds(vaddr pc)
{
    return enabled && pc >= IMAGE_START && pc < IMAGE_END;
}

static Entry *entry_for(vaddr pc)
{
    return &table[(pc >> GRAIN_BITS) % ENTRIES];
}

static void gen_entry_for(TCGv_ptr entry, TCGv_i64 pc)
{
    TCGv_i64 address = tcg_temp_new_i64();

    tcg_gen_andi_i64(address, pc, (ENTRIES - 1) << GRAIN_BITS);
    tcg_gen_shli_i64(address, address, ENTRY_BITS - GRAIN_BITS);
    tcg_gen_addi_i64(address, address, (uintptr_t)table);
    tcg_gen_trunc_i64_ptr(entry, address);
    tcg_temp_free_i64(address);
}

/* @difference is zero if @entry is for @pc, in the vCPU's present mode. */
static void gen_compare(TCGv_i64 difference, TCGv_ptr entry, TCGv_i64 pc)
{
    TCGv_i64 word = tcg_temp_new_i64();

    tcg_gen_ld_i64(difference, cpu_env, offsetof(CPUX86State, eflags));
    tcg_gen_andi_i64(difference, difference, TRANSLATED_EFLAGS);
    tcg_gen_ld32u_i64(word, cpu_env, offsetof(CPUX86State, hflags));
    tcg_gen_or_i64(difference, difference, word);
    tcg_gen_ld32u_i64(word, entry, offsetof(Entry, flags));
    tcg_gen_xor_i64(difference, difference, word);
    tcg_gen_ld_i64(word, entry, offsetof(Entry, pc));
    tcg_gen_xor_i64(word, word, pc);
    tcg_gen_or_i64(difference, difference, word);
    tcg_temp_free_i64(word);
}

void ozz_kernel_text_gen_jump(TCGv_i64 pc)
{
    TCGLabel *unknown;
    TCGv_ptr entry, code;
    TCGv_i64 word;

    if (!enabled || (tcg_ctx->tb_cflags & CF_NO_GOTO_PTR)) {
        return;
    }
    unknown = gen_new_label();
    entry = tcg_temp_new_ptr();
    code = tcg_temp_local_new_ptr();
    word = tcg_temp_new_i64();

    gen_entry_for(entry, pc);
    tcg_gen_ld32s_i64(word, entry, offsetof(Entry, code));
    tcg_gen_addi_i64(word, word, (uintptr_t)tcg_code_gen_epilogue);
    tcg_gen_trunc_i64_ptr(code, word);
    gen_compare(word, entry, pc);
    tcg_gen_brcondi_i64(TCG_COND_NE, word, 0, unknown);
    tcg_gen_op1i(INDEX_op_goto_ptr, tcgv_ptr_arg(code));
    gen_set_label(unknown);

    tcg_temp_free_i64(word);
    tcg_temp_free_ptr(code);
    tcg_temp_free_ptr(entry);
}

void ozz_kernel_text_remember(CPUState *cpu, const TranslationBlock *tb)
{
    if (ozz_kernel_text_holds(tb->pc) && tb_cflags(tb) == cpu->tcg_cflags) {
        *entry_for(tb->pc) =
            (Entry){tb->pc, tb->flags, tb->tc.ptr - tcg_code_gen_epilogue};
    }
}

void ozz_kernel_text_forget(const TranslationBlock *tb)
{
    if (ozz_kernel_text_holds(tb->pc)) {
        *entry_for(tb->pc) = (Entry){};
    }
}

void ozz_kernel_text_forget_all(void)
{
    if (enabled) {
        memset(table, 0, sizeof(table));
    }
}

void ozz_kernel_text_breakpoint(CPUState *cpu, vaddr pc)
{
    if (ozz_kernel_text_holds(pc)) {
        ozz_kernel_text_forget_all();
        enabled = false;
        tb_flush(cpu);
    }
}
