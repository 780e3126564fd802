/* SPDX-License-Identifier: GPL-2.0-only */
/* The host's line-based connection. QEMU ends when it closes. */
#ifndef HW_OZZ_CONTROL_H
#define HW_OZZ_CONTROL_H

#include "chardev/char-fe.h"

typedef struct OzzControl {
    CharBackend backend;
    char line[64];
    size_t length;
} OzzControl;

void ozz_control_start(OzzControl *control);

#endif
