/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "hooks.h"
#include "ozz_hypercall.h"
#include "user-memory.h"

#define USER_END (1ULL << 47)
#define WORD sizeof(ozz_word)

/* In guest RAM. Its first word counts those that follow. */
static struct {
    uint64_t base, words, used;
    uint64_t ignored_thread;
    int64_t bytes_left;
} journal;

/* The latest accesses, which lie end to end on one page. */
static struct {
    struct ozz_user_range range;
    uint8_t bytes[TARGET_PAGE_SIZE];
} open_range;
static uint64_t open_physical;

static uint64_t thread_of(CPUState *cpu)
{
    return cpu->env_ptr->segs[R_FS].base;
}

/* Only now have the writes happened, so only now are their bytes known. */
static void close_range_of_accesses(void)
{
    struct ozz_user_range *range = &open_range.range;
    uint64_t words = DIV_ROUND_UP(sizeof(*range) + range->size, WORD);

    if (range->size && journal.used + words < journal.words - 1) {
        if (range->written) {
            cpu_physical_memory_read(open_physical, open_range.bytes,
                                     range->size);
        }
        cpu_physical_memory_write(journal.base + (1 + journal.used) * WORD,
                                  &open_range, words * WORD);
        journal.used += words;
        journal.bytes_left -= range->size;
        cpu_physical_memory_write(journal.base, &journal.used, WORD);
    }
    range->size = 0;
}

bool ozz_user_memory_flush(const OzzChannel *channel, uint64_t offset,
                           uint64_t words)
{
    if (!ozz_turns_enabled() || !words || offset > channel->size ||
        words > (channel->size - offset) / WORD) {
        return false;
    }
    if (journal.base != channel->base + offset || journal.words != words) {
        ozz_user_memory_stop();
        journal.base = channel->base + offset;
        journal.words = words;
    }
    close_range_of_accesses();
    if (journal.bytes_left <= 0) {
        CPUState *cpu;

        /* A page that was cached while nothing was logged would stay unseen. */
        CPU_FOREACH (cpu) {
            tlb_flush(cpu);
        }
    }
    journal.ignored_thread = thread_of(current_cpu);
    journal.bytes_left = OZZ_USER_BYTES_PER_FLUSH;
    return true;
}

void ozz_user_memory_stop(void)
{
    memset(&journal, 0, sizeof(journal));
    open_range.range.size = 0;
}

static bool is_logged(CPUState *cpu, uint64_t address, MMUAccessType type,
                      int mmu_index)
{
    return journal.bytes_left > 0 && address < USER_END &&
           type != MMU_INST_FETCH && mmu_index != MMU_PHYS_IDX &&
           mmu_index != MMU_NESTED_IDX &&
           !(cpu->env_ptr->hflags & HF_CPL_MASK) &&
           thread_of(cpu) != journal.ignored_thread;
}

bool ozz_user_memory_log(CPUState *cpu, uint64_t address, int size,
                         MMUAccessType type, int mmu_index, uint64_t physical)
{
    struct ozz_user_range *range = &open_range.range;
    uint64_t in_page = address & ~TARGET_PAGE_MASK;
    uint64_t bytes = MIN(size, TARGET_PAGE_SIZE - in_page);
    bool written = type == MMU_DATA_STORE;

    if (!is_logged(cpu, address, type, mmu_index)) {
        return false;
    }
    physical = (physical & TARGET_PAGE_MASK) + in_page;
    if (!ozz_guest_is_ram(physical, bytes)) {
        return true;
    }
    if (!range->size || !in_page || range->thread != thread_of(cpu) ||
        range->written != written || range->address + range->size != address ||
        open_physical + range->size != physical) {
        close_range_of_accesses();
        *range = (struct ozz_user_range){thread_of(cpu), address, 0, written};
        open_physical = physical;
    }
    cpu_physical_memory_read(physical, open_range.bytes + range->size, bytes);
    range->size += bytes;
    return true;
}
