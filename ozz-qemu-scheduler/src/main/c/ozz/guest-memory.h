/* SPDX-License-Identifier: GPL-2.0-only */
/* Checked access to guest RAM, and where the channel lies in it. */
#ifndef HW_OZZ_GUEST_MEMORY_H
#define HW_OZZ_GUEST_MEMORY_H

typedef struct OzzChannel {
    uint64_t base;
    uint64_t size;
} OzzChannel;

/* True only if every byte is main RAM: no device, ROM or hole. */
bool ozz_guest_is_ram(uint64_t address, uint64_t size);

/* Reads from the channel. False if the range is not wholly inside it. */
bool ozz_channel_read(const OzzChannel *channel, uint64_t offset, void *to,
                      uint64_t size);

/* Answers the hypercall at @call, which ozz_guest_is_ram() has accepted. */
void ozz_guest_answer(uint64_t call, int64_t result);

#endif
