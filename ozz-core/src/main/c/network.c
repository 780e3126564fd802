// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

#include "descriptors.h"
#include "netlink.h"
#include "network.h"
#include "settings.h"
#include "tap.h"

#define LOOPBACK_INDEX 1
#define NVME_PORT 4420
#define UNUSED_PORT 9
/* Long enough for the announcements that a new link makes. */
#define SETTLING_MICROSECONDS 100000

static const unsigned char own_hardware[ETH_ALEN] = { 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, 0xaa };
static const unsigned char peer_hardware[ETH_ALEN] = { 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, 0xbb };

static bool has_own_namespace;

static long raise_link(int index, const unsigned char *hardware)
{
	struct ifinfomsg link = { .ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP };
	struct netlink_request request;

	netlink_begin(&request, RTM_NEWLINK, 0, &link, sizeof(link));
	if (hardware)
		netlink_add(&request, IFLA_ADDRESS, hardware, ETH_ALEN);
	return netlink_change_route(&request);
}

static void add_ip(struct netlink_request *request, int type, int family, const char *text)
{
	struct in6_addr bytes;

	inet_pton(family, text, &bytes);
	netlink_add(request, type, &bytes, family == AF_INET ? sizeof(in_addr_t) : sizeof(bytes));
}

static void join_subnet(int index, int family, int prefix, const char *own, const char *peer)
{
	struct ifaddrmsg address = { .ifa_family = family,
				     .ifa_prefixlen = prefix,
				     .ifa_flags = IFA_F_NODAD,
				     .ifa_index = index };
	struct ndmsg neighbour = { .ndm_family = family,
				   .ndm_ifindex = index,
				   .ndm_state = NUD_PERMANENT };
	struct netlink_request request;

	netlink_begin(&request, RTM_NEWADDR, NLM_F_CREATE, &address, sizeof(address));
	add_ip(&request, IFA_LOCAL, family, own);
	netlink_change_route(&request);

	netlink_begin(&request, RTM_NEWNEIGH, NLM_F_CREATE, &neighbour, sizeof(neighbour));
	add_ip(&request, NDA_DST, family, peer);
	netlink_add(&request, NDA_LLADDR, peer_hardware, ETH_ALEN);
	netlink_change_route(&request);
}

/* A timer that fired during a test would be a fence, and its coverage would be noise. */
static void silence_new_links(void)
{
	set("/proc/sys/net/ipv6/conf/default/accept_dad", "0");
	set("/proc/sys/net/ipv6/conf/default/router_solicitations", "0");
	set("/proc/sys/net/ipv6/conf/default/mldv2_unsolicited_report_interval", "10");
}

static void prepare_tap(void)
{
	int index = open_tap();

	if (!index)
		return;
	raise_link(index, own_hardware);
	join_subnet(index, AF_INET, 24, "172.20.20.170", "172.20.20.187");
	join_subnet(index, AF_INET6, 120, "fe80::aa", "fe80::bb");
	usleep(SETTLING_MICROSECONDS);
	drain_tap();
}

static void try_connecting(const void *address, socklen_t length)
{
	static const int types[] = { SOCK_STREAM, SOCK_DGRAM };

	for (size_t i = 0; i < sizeof(types) / sizeof(*types); i++) {
		int made = socket(((const struct sockaddr *)address)->sa_family,
				  types[i] | SOCK_NONBLOCK, 0);

		if (made < 0)
			continue;
		if (!connect(made, address, length))
			send(made, "", 1, MSG_NOSIGNAL);
		close(made);
	}
}

/*
 * The kernel draws its secrets at the first connection, and patches its code.
 * That takes longer than most programs, and each would pay for it again.
 */
static void make_first_connections(void)
{
	struct sockaddr_in four = { .sin_family = AF_INET,
				    .sin_port = htons(UNUSED_PORT),
				    .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	struct sockaddr_in6 six = { .sin6_family = AF_INET6,
				    .sin6_port = htons(UNUSED_PORT),
				    .sin6_addr = IN6ADDR_LOOPBACK_INIT };

	try_connecting(&four, sizeof(four));
	try_connecting(&six, sizeof(six));
}

void prepare_network(void)
{
	int first;

	if (raise_link(LOOPBACK_INDEX, NULL) < 0)
		return;
	make_first_connections();
	first = open("/proc/self/ns/net", O_RDONLY);
	keep_as(first, FIRST_NETWORK_DESCRIPTOR);
	has_own_namespace = first >= 0 && !unshare(CLONE_NEWNET);
	if (has_own_namespace) {
		keep_as(open("/proc/self/ns/net", O_RDONLY), SANDBOX_NETWORK_DESCRIPTOR);
		raise_link(LOOPBACK_INDEX, NULL);
	}
	set("/proc/sys/net/ipv4/ping_group_range", "0 65535");
	silence_new_links();
	prepare_tap();
}

long socket_in_first_network(int domain, int type, int protocol)
{
	int made, error;

	if (has_own_namespace && setns(FIRST_NETWORK_DESCRIPTOR, CLONE_NEWNET))
		return -1;
	made = socket(domain, type, protocol);
	error = errno;
	if (has_own_namespace)
		setns(SANDBOX_NETWORK_DESCRIPTOR, CLONE_NEWNET);
	return made < 0 ? fail_with(error) : made;
}

long connect_to_nvme_target(void)
{
	struct sockaddr_in target = { .sin_family = AF_INET,
				      .sin_port = htons(NVME_PORT),
				      .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int made = socket_in_first_network(AF_INET, SOCK_STREAM, 0);

	if (made >= 0 && connect(made, (struct sockaddr *)&target, sizeof(target)))
		return close_after(made, -1);
	return made;
}
