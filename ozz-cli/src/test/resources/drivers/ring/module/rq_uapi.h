/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _RQ_UAPI_H
#define _RQ_UAPI_H
#include <linux/ioctl.h>
#include <linux/types.h>
struct rq_params {
	__u32 entries;
	__u32 flags;
};
#define RQ_MAX_ENTRIES 8
#define RQ_IOC_SETUP _IOW('R', 1, struct rq_params)
#define RQ_IOC_KICK _IO('R', 2)
#endif
