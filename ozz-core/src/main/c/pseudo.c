// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "btf.h"
#include "descriptors.h"
#include "fuse.h"
#include "gadget.h"
#include "image.h"
#include "netlink.h"
#include "network.h"
#include "opening.h"
#include "operations.h"
#include "process.h"
#include "pseudo.h"
#include "tap.h"
#include "uring.h"
#include "usb.h"

long pseudo_call(enum ozz_pseudo_call call, const ozz_word *a)
{
	/* The same arguments, as pointers. */
	void *p[OZZ_MAX_ARGUMENTS];

	memcpy(p, a, sizeof(p));
	switch (call) {
	case OZZ_PSEUDO_SYZ_OPEN_DEV:
		return open_device(a[0], a[1], a[2]);
	case OZZ_PSEUDO_SYZ_OPEN_PROCFS:
		return open_in_procfs(a[0], p[1]);
	case OZZ_PSEUDO_SYZ_OPEN_PTS:
		return open_terminal(a[0], a[1]);
	case OZZ_PSEUDO_SYZ_CREATE_RESOURCE:
		errno = 0;
		return a[0];
	case OZZ_PSEUDO_SYZ_MEMCPY_OFF:
		return (long)memmove((char *)p[0] + a[1], (char *)p[2] + a[3], a[4]);
	case OZZ_PSEUDO_SYZ_PIDFD_OPEN:
		/* A descriptor of init would let the program kill the guest. */
		return syscall(SYS_pidfd_open, (int)a[0] == 1 ? 0 : a[0], a[1]);
	case OZZ_PSEUDO_SYZ_INIT_NET_SOCKET:
		return socket_in_first_network(a[0], a[1], a[2]);
	case OZZ_PSEUDO_SYZ_SOCKET_CONNECT_NVME_TCP:
		return connect_to_nvme_target();
	case OZZ_PSEUDO_SYZ_GENETLINK_GET_FAMILY_ID:
		return generic_family_id(p[0], a[1]);
	case OZZ_PSEUDO_SYZ_EMIT_ETHERNET:
		return emit_frame(p[1], a[0]);
	case OZZ_PSEUDO_SYZ_EXTRACT_TCP_RES:
		return extract_tcp_numbers(p[0], a[1], a[2]);
	case OZZ_PSEUDO_SYZ_IO_URING_SETUP:
		return uring_set_up(a[0], p[1], p[2], p[3], p[4]);
	case OZZ_PSEUDO_SYZ_IO_URING_SUBMIT:
		return uring_submit(p[0], p[1], p[2], p[3]);
	case OZZ_PSEUDO_SYZ_IO_URING_COMPLETE:
		return uring_complete(p[0], p[1]);
	case OZZ_PSEUDO_SYZ_IO_URING_MODIFY_OFFSETS:
		return uring_overwrite(p[0], p[1], a[2], a[3]);
	case OZZ_PSEUDO_SYZ_CLONE:
		return clone_sleeper(a[0], (a[1] + a[2]) & ~15ULL, a[3], a[4], a[5]);
	case OZZ_PSEUDO_SYZ_CLONE3:
		return clone3_sleeper(p[0], a[1]);
	case OZZ_PSEUDO_SYZ_PKEY_SET:
		return set_protection_key(a[0], a[1]);
	case OZZ_PSEUDO_SYZ_MOUNT_IMAGE:
		return mount_image(p[0], p[1], a[2], p[3], a[4], (struct image){ p[6], a[5] });
	case OZZ_PSEUDO_SYZ_READ_PART_TABLE:
		return read_partitions((struct image){ p[1], a[0] });
	case OZZ_PSEUDO_SYZ_FUSE_HANDLE_REQ:
		return fuse_answer(a[0], p[1], a[2], p[3]);
	case OZZ_PSEUDO_SYZ_BTF_ID_BY_NAME:
		return btf_id_of(p[0]);
	case OZZ_PSEUDO_SYZ_USB_CONNECT:
		return usb_connect(a[0], p[2], a[1], p[3], ONCE_CONFIGURED);
	case OZZ_PSEUDO_SYZ_USB_CONNECT_ATH9K:
		return usb_connect(a[0], p[2], a[1], p[3], ONCE_FIRMWARE_IS_LOADED);
	case OZZ_PSEUDO_SYZ_USB_CONTROL_IO:
		return usb_answer(a[0], p[1], p[2]);
	case OZZ_PSEUDO_SYZ_USB_EP_WRITE:
		return write_endpoint(a[0], a[1], p[3], a[2]);
	case OZZ_PSEUDO_SYZ_USB_EP_READ:
		return read_endpoint(a[0], a[1], p[3], a[2]);
	case OZZ_PSEUDO_SYZ_USB_DISCONNECT:
		return usb_disconnect(a[0]);
	case OZZ_PSEUDO_OZZ_TIME:
		return time_operation(a[0], a[1]);
	default:
		return fail_with(ENOSYS);
	}
}
