// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <stdint.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "descriptors.h"
#include "gadget.h"
#include "usb.h"

#define MOST_REPLIES 64
/* The vendor request with which ath9k ends its firmware. */
#define FIRMWARE_COMPLETE 0x31
/* A driver goes on in a worker, and the next call needs what that makes. */
#define DRIVER_MICROSECONDS 50000

/* These four are laid out as syzkaller describes them. */
struct __attribute__((packed)) usb_blob {
	uint32_t size;
	const void *bytes;
};

struct __attribute__((packed)) usb_extras {
	struct usb_blob qualifier, capabilities;
	uint32_t string_count;
	struct usb_blob strings[];
};

struct __attribute__((packed)) usb_reply {
	uint8_t type, key;
	uint32_t size;
	unsigned char bytes[];
};

struct __attribute__((packed)) usb_replies {
	uint32_t size;
	const struct usb_reply *otherwise, *list[];
};

static struct usb_blob string_of(const struct usb_extras *extras, unsigned char index)
{
	static const unsigned char languages[] = { 4, USB_DT_STRING, 0x09, 0x04 };
	static const unsigned char name[] = { 8, USB_DT_STRING, 'o', 0, 'z', 0, 'z', 0 };

	if (extras && index < extras->string_count)
		return extras->strings[index];
	return index ? (struct usb_blob){ sizeof(name), name } :
		       (struct usb_blob){ sizeof(languages), languages };
}

static struct usb_blob descriptor_for(const struct usb_ctrlrequest *request,
				      const struct gadget *gadget, const struct usb_extras *extras)
{
	const struct usb_blob none = { 0, NULL };

	switch (is_standard(request, USB_REQ_GET_DESCRIPTOR) ? request->wValue >> 8 : 0) {
	case USB_DT_DEVICE:
		return (struct usb_blob){ USB_DT_DEVICE_SIZE, gadget->descriptors };
	case USB_DT_CONFIG:
		return (struct usb_blob){ gadget->size - USB_DT_DEVICE_SIZE,
					  gadget->descriptors + USB_DT_DEVICE_SIZE };
	case USB_DT_STRING:
		return string_of(extras, request->wValue);
	case USB_DT_DEVICE_QUALIFIER:
		return extras ? extras->qualifier : none;
	case USB_DT_BOS:
		return extras ? extras->capabilities : none;
	default:
		return none;
	}
}

static bool makes_ready(const struct usb_ctrlrequest *request, enum usb_readiness readiness)
{
	if (readiness == ONCE_CONFIGURED)
		return is_standard(request, USB_REQ_SET_CONFIGURATION);
	return (request->bRequestType & USB_TYPE_MASK) == USB_TYPE_VENDOR &&
	       request->bRequest == FIRMWARE_COMPLETE;
}

static long after_driver(long result)
{
	if (result >= 0)
		usleep(DRIVER_MICROSECONDS);
	return result;
}

long usb_connect(int speed, const void *descriptors, size_t size, const void *extras,
		 enum usb_readiness readiness)
{
	struct gadget *gadget = plug_in_gadget(speed, descriptors, size);
	struct usb_ctrlrequest request;

	if (!gadget)
		return -1;
	do {
		struct usb_blob reply;

		if (await_request(gadget, &request))
			return close_after(gadget->file, -1);
		reply = descriptor_for(&request, gadget, extras);
		answer_request(gadget, &request, reply.bytes, reply.size);
	} while (!makes_ready(&request, readiness));
	return after_driver(gadget->file);
}

static const struct usb_reply *find_reply(const struct usb_replies *replies, int type, int key)
{
	size_t count;

	if (!replies)
		return NULL;
	count = (MAX(replies->size, sizeof(*replies)) - sizeof(*replies)) / sizeof(*replies->list);
	for (size_t i = 0; i < MIN(count, MOST_REPLIES); i++) {
		const struct usb_reply *reply = replies->list[i];

		if (reply && reply->type == type && reply->key == key)
			return reply;
	}
	return replies->otherwise;
}

long usb_answer(int file, const void *descriptors, const void *responses)
{
	struct gadget *gadget = find_gadget(file);
	const struct usb_reply *reply = NULL;
	struct usb_ctrlrequest request;
	int type;

	if (!gadget || await_request(gadget, &request))
		return -1;
	type = request.bRequestType & USB_TYPE_MASK;
	if (wants_data(&request) && request.bRequest == USB_REQ_GET_DESCRIPTOR)
		reply = find_reply(descriptors, type, request.wValue >> 8);
	else if (wants_data(&request))
		reply = find_reply(responses, type, request.bRequest);
	return after_driver(answer_request(gadget, &request, reply ? reply->bytes : NULL,
					   reply ? reply->size : 0));
}

long usb_disconnect(int file)
{
	return find_gadget(file) ? after_driver(close(file)) : -1;
}
