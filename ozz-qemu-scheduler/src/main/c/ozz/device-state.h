/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers of microvm's emulated devices, copied as they lie in memory. */
#ifndef HW_OZZ_DEVICE_STATE_H
#define HW_OZZ_DEVICE_STATE_H

typedef struct OzzDeviceState {
    uint8_t *bytes;
} OzzDeviceState;

/* QEMU exits if the finished machine has a device that is unknown here. */
void ozz_device_state_init(void);
void ozz_device_state_save(OzzDeviceState *saved);
void ozz_device_state_restore(const OzzDeviceState *saved);

#endif
