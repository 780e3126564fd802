/* SPDX-License-Identifier: Apache-2.0 */
/* Pseudo-calls that plug in a USB device, and answer its driver with a program's replies. */
#ifndef EXECUTOR_USB_H
#define EXECUTOR_USB_H

#include <stddef.h>

/* The request after which a device counts as connected. */
enum usb_readiness {
	ONCE_CONFIGURED,
	ONCE_FIRMWARE_IS_LOADED,
};

/* Returns the device's descriptor. @extras may be NULL. */
long usb_connect(int speed, const void *descriptors, size_t size, const void *extras,
		 enum usb_readiness readiness);

/* Answers one request from either of two lists, which may be NULL. */
long usb_answer(int file, const void *descriptors, const void *responses);

long usb_disconnect(int file);

#endif
