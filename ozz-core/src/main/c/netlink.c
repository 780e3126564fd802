// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <linux/genetlink.h>
#include <string.h>
#include <sys/socket.h>

#include "descriptors.h"
#include "netlink.h"

union reply {
	struct nlmsghdr header;
	char bytes[8192];
};

static void append(struct netlink_request *request, const void *bytes, size_t size)
{
	memcpy((char *)request + request->header.nlmsg_len, bytes, size);
	request->header.nlmsg_len += NLMSG_ALIGN(size);
}

void netlink_begin(struct netlink_request *request, int type, int flags, const void *head,
		   size_t size)
{
	*request = (struct netlink_request){ .header = { .nlmsg_len = NLMSG_HDRLEN,
							 .nlmsg_type = type,
							 .nlmsg_flags = NLM_F_REQUEST | flags } };
	append(request, head, size);
}

struct nlattr *netlink_add(struct netlink_request *request, int type, const void *value,
			   size_t size)
{
	struct nlattr attribute = { .nla_len = NLA_HDRLEN + size, .nla_type = type };
	void *place = (char *)request + request->header.nlmsg_len;

	append(request, &attribute, sizeof(attribute));
	append(request, value, size);
	return place;
}

void netlink_extend(const struct netlink_request *request, struct nlattr *attribute)
{
	attribute->nla_len = (const char *)request + request->header.nlmsg_len - (char *)attribute;
}

/* Returns the reply's length. The kernel has replied by the time that send() returns. */
static long exchange(int link, const struct netlink_request *request, union reply *reply)
{
	const struct nlmsgerr *verdict = NLMSG_DATA(&reply->header);
	long length;

	if (send(link, request, request->header.nlmsg_len, 0) < 0)
		return -1;
	length = recv(link, reply, sizeof(*reply), MSG_DONTWAIT);
	if (length < 0)
		return -1;
	if (length < (long)NLMSG_LENGTH(sizeof(verdict->error)))
		return fail_with(EINVAL);
	if (reply->header.nlmsg_type == NLMSG_ERROR && verdict->error)
		return fail_with(-verdict->error);
	return length;
}

long netlink_change_route(struct netlink_request *request)
{
	int link = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	union reply reply;

	request->header.nlmsg_flags |= NLM_F_ACK;
	return close_after(link, exchange(link, request, &reply));
}

static long ask_family_id(int link, const char *name)
{
	struct genlmsghdr command = { .cmd = CTRL_CMD_GETFAMILY };
	char padded[GENL_NAMSIZ] = "";
	struct netlink_request request;
	union reply reply;
	long length, at = NLMSG_LENGTH(GENL_HDRLEN);

	strncpy(padded, name, sizeof(padded) - 1);
	netlink_begin(&request, GENL_ID_CTRL, 0, &command, sizeof(command));
	netlink_add(&request, CTRL_ATTR_FAMILY_NAME, padded, sizeof(padded));
	length = exchange(link, &request, &reply);
	if (length < 0)
		return -1;
	while (at + NLA_HDRLEN < length) {
		const struct nlattr *attribute = (const void *)(reply.bytes + at);

		if (attribute->nla_len < NLA_HDRLEN)
			break;
		if (attribute->nla_type == CTRL_ATTR_FAMILY_ID)
			return *(const __u16 *)(attribute + 1);
		at += NLA_ALIGN(attribute->nla_len);
	}
	return fail_with(EINVAL);
}

long generic_family_id(const char *name, int link)
{
	if (link >= 0)
		return ask_family_id(link, name);
	link = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);
	return link < 0 ? -1 : close_after(link, ask_family_id(link, name));
}
