// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

#include "descriptors.h"
#include "links.h"
#include "network.h"
#include "settings.h"
#include "tap.h"

#define LOOPBACK_INDEX 1
#define TAP_HOST 0xaa
#define NVME_PORT 4420
#define UNUSED_PORT 9
/* Long enough for the announcements that a new link makes. */
#define SETTLING_MICROSECONDS 100000
/* The kernel looks at the carriers of other devices only once a second. */
#define CARRIER_MICROSECONDS 1100000

static bool has_own_namespace;

/* A timer that fired during a test would be a fence, and its coverage would be noise. */
static void silence_new_links(void)
{
	set("/proc/sys/net/ipv6/conf/default/accept_dad", "0");
	set("/proc/sys/net/ipv6/conf/default/router_solicitations", "0");
	set("/proc/sys/net/ipv6/conf/default/mldv2_unsolicited_report_interval", "10");
}

/* The TAP device comes first, so that its route to the peer wins. */
static void prepare_links(void)
{
	int tap = open_tap();

	if (tap)
		configure_link(tap, TAP_HOST);
	if (make_virtual_links())
		usleep(CARRIER_MICROSECONDS);
	if (tap)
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

	if (raise_link(LOOPBACK_INDEX) < 0)
		return;
	make_first_connections();
	first = open("/proc/self/ns/net", O_RDONLY);
	keep_as(first, FIRST_NETWORK_DESCRIPTOR);
	has_own_namespace = first >= 0 && !unshare(CLONE_NEWNET);
	if (has_own_namespace) {
		keep_as(open("/proc/self/ns/net", O_RDONLY), SANDBOX_NETWORK_DESCRIPTOR);
		raise_link(LOOPBACK_INDEX);
	}
	set("/proc/sys/net/ipv4/ping_group_range", "0 65535");
	silence_new_links();
	prepare_links();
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
