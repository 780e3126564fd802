/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "guest-memory.h"
#include "ozz_hypercall.h"

bool ozz_guest_is_ram(uint64_t address, uint64_t size)
{
    uint64_t ram_size = current_machine->ram_size;
    hwaddr offset, length = size;
    MemoryRegion *region;

    if (address >= ram_size || size > ram_size - address) {
        return false;
    }

    /* The firmware is mapped over a part of RAM. */
    RCU_READ_LOCK_GUARD();
    region = address_space_translate(&address_space_memory, address, &offset,
                                     &length, true, MEMTXATTRS_UNSPECIFIED);
    return region == current_machine->ram && length == size;
}

bool ozz_channel_read(const OzzChannel *channel, uint64_t offset, void *to,
                      uint64_t size)
{
    if (offset > channel->size || size > channel->size - offset) {
        return false;
    }
    cpu_physical_memory_read(channel->base + offset, to, size);
    return true;
}

void ozz_guest_answer(uint64_t call, int64_t result)
{
    cpu_physical_memory_write(call + offsetof(struct ozz_hypercall, result),
                              &result, sizeof(result));
}
