/* SPDX-License-Identifier: Apache-2.0 */
/* A USB device on dummy_hcd, which the executor plays through raw-gadget. */
#ifndef EXECUTOR_GADGET_H
#define EXECUTOR_GADGET_H

#include <linux/usb/ch9.h>
#include <stdbool.h>
#include <stddef.h>

/* The most that raw-gadget moves at once. */
#define GADGET_BYTES 4096

struct gadget {
	int file;
	/* The device's descriptor, and then that of its one configuration. */
	unsigned char descriptors[GADGET_BYTES];
	size_t size;
	struct gadget_endpoint {
		bool enabled;
		unsigned char address, interface;
		int handle;
	} endpoints[2 * (USB_ENDPOINT_NUMBER_MASK + 1)];
};

/* These two return NULL and set errno if they fail. */
struct gadget *plug_in_gadget(int speed, const void *descriptors, size_t size);
struct gadget *find_gadget(int file);

long await_request(const struct gadget *gadget, struct usb_ctrlrequest *request);
bool wants_data(const struct usb_ctrlrequest *request);
bool is_standard(const struct usb_ctrlrequest *request, int code);

/* Without a @reply, a request that wants data is refused with EPIPE. */
long answer_request(struct gadget *gadget, const struct usb_ctrlrequest *request, const void *reply,
		    size_t size);

long write_endpoint(int file, unsigned char address, const void *bytes, size_t size);
long read_endpoint(int file, unsigned char address, void *bytes, size_t size);

#endif
