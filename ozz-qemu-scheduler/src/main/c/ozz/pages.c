/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes are tracked in QEMU's migration bitmap, which TCG, KVM and devices
 * all feed. Pages are numbered as that bitmap numbers them.
 */
#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/error-report.h"
#include "qemu/madvise.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/ram_addr.h"
#include "hw/boards.h"
#include "sysemu/tcg.h"
#include "pages.h"

/* A run of pages that is part of the snapshot. */
typedef struct Area {
    RAMBlock *block;
    size_t first;
    size_t end;
} Area;

typedef struct OverlayPage {
    uint8_t bytes[TARGET_PAGE_SIZE];
    size_t number;
} QEMU_ALIGNED(64) OverlayPage;

typedef void PageAction(size_t page, uint8_t *live);

static GArray *areas;
/* These three are sized for the worst case, and take memory only where used. */
static uint8_t *base;
static OverlayPage *overlay;
static OverlayPage **overlay_of_page;
static size_t overlay_count;

static void *reserve(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED) {
        error_report("ozz-scheduler: no memory for a snapshot: %s",
                     strerror(errno));
        exit(EXIT_FAILURE);
    }
    qemu_madvise(memory, size, QEMU_MADV_NOHUGEPAGE);
    return memory;
}

static uint8_t *base_page(size_t page)
{
    return base + page * TARGET_PAGE_SIZE;
}

static ram_addr_t offset_in_block(const Area *area, size_t page)
{
    return page * TARGET_PAGE_SIZE - area->block->offset;
}

static uint8_t *live_page(const Area *area, size_t page)
{
    return area->block->host + offset_in_block(area, page);
}

static void add_area(RAMBlock *block, ram_addr_t start, ram_addr_t end)
{
    Area area = {block, (block->offset + start) / TARGET_PAGE_SIZE,
                 (block->offset + end) / TARGET_PAGE_SIZE};

    assert(area.end <= DIRTY_MEMORY_BLOCK_SIZE);
    g_array_append_val(areas, area);
}

/* Returns one more than the highest page number. */
static size_t find_areas(const OzzChannel *channel)
{
    ram_addr_t end = 0;
    RAMBlock *block;

    RCU_READ_LOCK_GUARD();
    areas = g_array_new(false, false, sizeof(Area));
    RAMBLOCK_FOREACH (block) {
        if (block->mr == current_machine->ram) {
            add_area(block, 0, channel->base);
            add_area(block, channel->base + channel->size, block->used_length);
        } else {
            add_area(block, 0, block->used_length);
        }
        end = MAX(end, block->offset + block->used_length);
    }
    return end / TARGET_PAGE_SIZE;
}

static unsigned long *dirty_bitmap(unsigned client)
{
    return qatomic_rcu_read(&ram_list.dirty_memory[client])->blocks[0];
}

/* Reading a hole of a shared file would make the host allocate it. */
static size_t skip_hole(const Area *area, size_t page)
{
    off_t data;

    if (area->block->fd < 0 || !qemu_ram_is_shared(area->block)) {
        return page;
    }
    data = lseek(area->block->fd, offset_in_block(area, page), SEEK_DATA);
    if (data < 0) {
        return errno == ENXIO ? area->end : page;
    }
    return (area->block->offset + data) / TARGET_PAGE_SIZE;
}

static void save_area(const Area *area)
{
    for (size_t page = skip_hole(area, area->first); page < area->end;
         page = skip_hole(area, page + 1)) {
        if (!buffer_is_zero(live_page(area, page), TARGET_PAGE_SIZE)) {
            memcpy(base_page(page), live_page(area, page), TARGET_PAGE_SIZE);
        }
    }
}

/* Applies @action to each written page, and makes it count as clean again. */
static size_t drain_dirty_pages(PageAction *action)
{
    unsigned long *dirty;
    size_t count = 0;
    CPUState *cpu;

    memory_global_dirty_log_sync();
    RCU_READ_LOCK_GUARD();
    dirty = dirty_bitmap(DIRTY_MEMORY_MIGRATION);
    for (guint i = 0; i < areas->len; i++) {
        const Area *area = &g_array_index(areas, Area, i);

        for (size_t page = find_next_bit(dirty, area->end, area->first);
             page < area->end;
             page = find_next_bit(dirty, area->end, page + 1)) {
            clear_bit(page, dirty);
            action(page, live_page(area, page));
            count++;
        }
        memory_region_clear_dirty_bitmap(
            area->block->mr, offset_in_block(area, area->first),
            (area->end - area->first) * TARGET_PAGE_SIZE);
    }

    /* A cached translation would let the next write go unnoticed. */
    if (tcg_enabled()) {
        CPU_FOREACH (cpu) {
            tlb_flush(cpu);
        }
    }
    return count;
}

/* Data may share a page with code, so only what differs is translated anew. */
static void invalidate_code(size_t page, const uint8_t *live,
                            const uint8_t *saved)
{
    size_t start = 0, end = TARGET_PAGE_SIZE;

    while (start < end && live[start] == saved[start]) {
        start++;
    }
    while (start < end && live[end - 1] == saved[end - 1]) {
        end--;
    }
    if (start < end) {
        tb_invalidate_phys_range(page * TARGET_PAGE_SIZE + start,
                                 page * TARGET_PAGE_SIZE + end);
    }
}

static void restore_page(size_t page, uint8_t *live)
{
    const OverlayPage *newer = overlay_of_page[page];
    const uint8_t *saved = newer ? newer->bytes : base_page(page);

    if (tcg_enabled() && !test_bit(page, dirty_bitmap(DIRTY_MEMORY_CODE))) {
        invalidate_code(page, live, saved);
    }
    memcpy(live, saved, TARGET_PAGE_SIZE);
}

static void add_to_overlay(size_t page, uint8_t *live)
{
    if (!overlay_of_page[page]) {
        overlay_of_page[page] = &overlay[overlay_count++];
        overlay_of_page[page]->number = page;
    }
    memcpy(overlay_of_page[page]->bytes, live, TARGET_PAGE_SIZE);
}

static void ignore_page(size_t page, uint8_t *live)
{
}

void ozz_pages_save_base(const OzzChannel *channel)
{
    size_t pages = find_areas(channel);

    base = reserve(pages * TARGET_PAGE_SIZE);
    overlay = reserve(pages * sizeof(*overlay));
    overlay_of_page = reserve(pages * sizeof(*overlay_of_page));
    for (guint i = 0; i < areas->len; i++) {
        save_area(&g_array_index(areas, Area, i));
    }
    memory_global_dirty_log_start(GLOBAL_DIRTY_MIGRATION);
    drain_dirty_pages(ignore_page);
}

size_t ozz_pages_save_overlay(void)
{
    return drain_dirty_pages(add_to_overlay);
}

size_t ozz_pages_restore_overlay(void)
{
    return drain_dirty_pages(restore_page);
}

size_t ozz_pages_restore_base(void)
{
    RCU_READ_LOCK_GUARD();
    while (overlay_count > 0) {
        size_t page = overlay[--overlay_count].number;

        overlay_of_page[page] = NULL;
        set_bit(page, dirty_bitmap(DIRTY_MEMORY_MIGRATION));
    }
    return drain_dirty_pages(restore_page);
}
