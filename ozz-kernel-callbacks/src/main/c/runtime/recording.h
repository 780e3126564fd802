/* SPDX-License-Identifier: GPL-2.0 */
/* Logs what a user's own program does, as the executor and QEMU see it. */
#ifndef OZZ_RUNTIME_RECORDING_H
#define OZZ_RUNTIME_RECORDING_H

#include <linux/types.h>

long ozz_log_stop(const void __user *stop, u64 words);

#endif
