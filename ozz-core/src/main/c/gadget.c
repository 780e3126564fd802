// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/usb/raw_gadget.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "descriptors.h"
#include "gadget.h"

#define MOST_CONTROLLERS 4
#define EVERY_INTERFACE (-1)
#define ENDPOINTS(gadget) (sizeof((gadget)->endpoints) / sizeof(*(gadget)->endpoints))

union transfer {
	struct usb_raw_ep_io head;
	unsigned char room[sizeof(struct usb_raw_ep_io) + GADGET_BYTES];
};

/* By their controllers. */
static struct gadget gadgets[MOST_CONTROLLERS];

static int find_free_controller(void)
{
	for (int number = 0; number < MOST_CONTROLLERS; number++) {
		char path[64], letter;
		int file;

		snprintf(path, sizeof(path), "/sys/class/udc/dummy_udc.%d/function", number);
		file = open(path, O_RDONLY);
		if (file < 0)
			return fail_with(number ? EBUSY : ENOSYS);
		if (!close_after(file, read(file, &letter, 1)))
			return number;
	}
	return fail_with(EBUSY);
}

struct gadget *find_gadget(int file)
{
	for (int number = 0; number < MOST_CONTROLLERS; number++) {
		if (gadgets[number].size && gadgets[number].file == file)
			return &gadgets[number];
	}
	errno = EBADF;
	return NULL;
}

struct gadget *plug_in_gadget(int speed, const void *descriptors, size_t size)
{
	struct usb_raw_init init = { .driver_name = "dummy_udc", .speed = speed };
	int number = access("/dev/raw-gadget", F_OK) ? fail_with(ENOSYS) : find_free_controller();
	struct gadget *gadget, *closed;
	int file;

	if (number < 0)
		return NULL;
	if (size < USB_DT_DEVICE_SIZE + USB_DT_CONFIG_SIZE) {
		errno = EINVAL;
		return NULL;
	}
	gadget = &gadgets[number];
	*gadget = (struct gadget){ .file = -1, .size = MIN(size, GADGET_BYTES) };
	memcpy(gadget->descriptors, descriptors, gadget->size);
	snprintf((char *)init.device_name, sizeof(init.device_name), "dummy_udc.%d", number);
	file = open("/dev/raw-gadget", O_RDWR);
	if (file < 0)
		return NULL;
	if (ioctl(file, USB_RAW_IOCTL_INIT, &init) || ioctl(file, USB_RAW_IOCTL_RUN, 0)) {
		close_after(file, -1);
		return NULL;
	}
	closed = find_gadget(file);
	if (closed)
		closed->size = 0;
	gadget->file = file;
	return gadget;
}

long await_request(const struct gadget *gadget, struct usb_ctrlrequest *request)
{
	union {
		struct usb_raw_event head;
		unsigned char room[sizeof(struct usb_raw_event) + sizeof(*request)];
	} event;

	do {
		event.head = (struct usb_raw_event){ .length = sizeof(*request) };
		if (ioctl(gadget->file, USB_RAW_IOCTL_EVENT_FETCH, &event))
			return -1;
	} while (event.head.type != USB_RAW_EVENT_CONTROL);
	memcpy(request, event.head.data, sizeof(*request));
	return 0;
}

bool wants_data(const struct usb_ctrlrequest *request)
{
	return (request->bRequestType & USB_DIR_IN) && request->wLength;
}

bool is_standard(const struct usb_ctrlrequest *request, int code)
{
	return (request->bRequestType & USB_TYPE_MASK) == USB_TYPE_STANDARD &&
	       request->bRequest == code;
}

static void enable_endpoint(struct gadget *gadget, int interface, const unsigned char *bytes)
{
	struct usb_endpoint_descriptor descriptor = { 0 };
	size_t place;
	int handle;

	memcpy(&descriptor, bytes, MIN(*bytes, sizeof(descriptor)));
	handle = ioctl(gadget->file, USB_RAW_IOCTL_EP_ENABLE, &descriptor);
	place = 2 * usb_endpoint_num(&descriptor) + usb_endpoint_dir_in(&descriptor);
	if (handle >= 0)
		gadget->endpoints[place] =
			(struct gadget_endpoint){ true, descriptor.bEndpointAddress, interface,
						  handle };
}

/* The descriptors come from a fuzzer, so no length in them is trusted. */
static void choose_setting(struct gadget *gadget, int interface, int setting)
{
	const unsigned char *next = gadget->descriptors + USB_DT_DEVICE_SIZE;
	const unsigned char *end = gadget->descriptors + gadget->size;
	const struct usb_interface_descriptor *owner = NULL;

	for (size_t i = 0; i < ENDPOINTS(gadget); i++) {
		struct gadget_endpoint *old = &gadget->endpoints[i];

		if (old->enabled && (interface == EVERY_INTERFACE || old->interface == interface)) {
			ioctl(gadget->file, USB_RAW_IOCTL_EP_DISABLE, old->handle);
			old->enabled = false;
		}
	}
	for (; next < end && *next >= 2 && *next <= end - next; next += *next) {
		if (next[1] == USB_DT_INTERFACE && *next >= USB_DT_INTERFACE_SIZE)
			owner = (const void *)next;
		else if (next[1] == USB_DT_ENDPOINT && owner &&
			 owner->bAlternateSetting == setting &&
			 (interface == EVERY_INTERFACE || owner->bInterfaceNumber == interface))
			enable_endpoint(gadget, owner->bInterfaceNumber, next);
	}
}

long answer_request(struct gadget *gadget, const struct usb_ctrlrequest *request, const void *reply,
		    size_t size)
{
	union transfer transfer = { .head.length = MIN(request->wLength, GADGET_BYTES) };

	if (wants_data(request) && !reply) {
		ioctl(gadget->file, USB_RAW_IOCTL_EP0_STALL, 0);
		return fail_with(EPIPE);
	}
	if (wants_data(request)) {
		transfer.head.length = MIN(transfer.head.length, size);
		memcpy(transfer.head.data, reply, transfer.head.length);
		return ioctl(gadget->file, USB_RAW_IOCTL_EP0_WRITE, &transfer) < 0 ? -1 : 0;
	}
	if (is_standard(request, USB_REQ_SET_CONFIGURATION)) {
		ioctl(gadget->file, USB_RAW_IOCTL_CONFIGURE, 0);
		choose_setting(gadget, EVERY_INTERFACE, 0);
	} else if (is_standard(request, USB_REQ_SET_INTERFACE)) {
		choose_setting(gadget, request->wIndex, request->wValue);
	}
	return ioctl(gadget->file, USB_RAW_IOCTL_EP0_READ, &transfer) < 0 ? -1 : 0;
}

static long prepare_transfer(union transfer *transfer, int file, unsigned char address, size_t size)
{
	const struct gadget *gadget = find_gadget(file);

	for (size_t i = 0; gadget && i < ENDPOINTS(gadget); i++) {
		const struct gadget_endpoint *endpoint = &gadget->endpoints[i];

		if (!endpoint->enabled || endpoint->address != address)
			continue;
		transfer->head = (struct usb_raw_ep_io){ .ep = endpoint->handle,
							 .length = MIN(size, GADGET_BYTES) };
		return 0;
	}
	return fail_with(gadget ? ENOENT : EBADF);
}

long write_endpoint(int file, unsigned char address, const void *bytes, size_t size)
{
	union transfer transfer;

	if (prepare_transfer(&transfer, file, address, size))
		return -1;
	memcpy(transfer.head.data, bytes, transfer.head.length);
	return ioctl(file, USB_RAW_IOCTL_EP_WRITE, &transfer) < 0 ? -1 : 0;
}

long read_endpoint(int file, unsigned char address, void *bytes, size_t size)
{
	union transfer transfer;
	int received;

	if (prepare_transfer(&transfer, file, address, size))
		return -1;
	received = ioctl(file, USB_RAW_IOCTL_EP_READ, &transfer);
	if (received < 0)
		return -1;
	memcpy(bytes, transfer.head.data, received);
	return 0;
}
