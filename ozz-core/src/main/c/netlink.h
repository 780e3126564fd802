/* SPDX-License-Identifier: Apache-2.0 */
/* Short requests to the kernel over netlink. */
#ifndef EXECUTOR_NETLINK_H
#define EXECUTOR_NETLINK_H

#include <linux/netlink.h>
#include <stddef.h>

struct netlink_request {
	struct nlmsghdr header;
	char body[240];
};

void netlink_begin(struct netlink_request *request, int type, int flags, const void *head,
		   size_t size);
struct nlattr *netlink_add(struct netlink_request *request, int type, const void *value,
			   size_t size);

/* Makes an attribute hold all that has been added after it. */
void netlink_extend(const struct netlink_request *request, struct nlattr *attribute);

/* Sends it on a socket of its own, and waits for the kernel's verdict. */
long netlink_change_route(struct netlink_request *request);

/* With a negative @link, uses a socket of its own. */
long generic_family_id(const char *name, int link);

#endif
