// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <linux/if_tun.h>

#include "descriptors.h"
#include "tap.h"

#define TAP_NAME "syz_tun"

static bool present;

bool find_tap(void)
{
	struct ifreq request;

	present = !ioctl(TAP_DESCRIPTOR, TUNGETIFF, &request);
	return present;
}

int open_tap(void)
{
	struct ifreq request = { .ifr_name = TAP_NAME, .ifr_flags = IFF_TAP | IFF_NO_PI };

	keep_as(open("/dev/net/tun", O_RDWR | O_NONBLOCK), TAP_DESCRIPTOR);
	ioctl(TAP_DESCRIPTOR, TUNSETIFF, &request);
	return find_tap() ? if_nametoindex(TAP_NAME) : 0;
}

void drain_tap(void)
{
	char frame[ETH_FRAME_LEN];

	while (present && read(TAP_DESCRIPTOR, frame, sizeof(frame)) > 0)
		;
}

long emit_frame(const void *frame, size_t size)
{
	/* Unlike write(), this takes an empty frame. */
	struct iovec whole = { (void *)frame, size };

	return present ? writev(TAP_DESCRIPTOR, &whole, 1) : fail_with(ENOSYS);
}

/* Where the TCP header starts, or 0 if the frame has none. */
static size_t find_tcp(const unsigned char *frame)
{
	struct ether_header ethernet;
	struct ip6_hdr v6;
	struct iphdr v4;

	memcpy(&ethernet, frame, sizeof(ethernet));
	memcpy(&v4, frame + ETH_HLEN, sizeof(v4));
	memcpy(&v6, frame + ETH_HLEN, sizeof(v6));
	if (ntohs(ethernet.ether_type) == ETHERTYPE_IP && v4.protocol == IPPROTO_TCP)
		return ETH_HLEN + 4 * v4.ihl;
	if (ntohs(ethernet.ether_type) == ETHERTYPE_IPV6 && v6.ip6_nxt == IPPROTO_TCP)
		return ETH_HLEN + sizeof(v6);
	return 0;
}

long extract_tcp_numbers(uint32_t *numbers, uint32_t sequence_step, uint32_t acknowledgement_step)
{
	unsigned char frame[ETH_FRAME_LEN] = { 0 };
	struct tcphdr tcp;
	size_t start;
	long size;

	if (!present)
		return fail_with(ENOSYS);
	do {
		size = read(TAP_DESCRIPTOR, frame, sizeof(frame));
		if (size <= 0)
			return size ? -1 : fail_with(EAGAIN);
		start = find_tcp(frame);
	} while (!start || start + sizeof(tcp) > (size_t)size);
	memcpy(&tcp, frame + start, sizeof(tcp));
	numbers[0] = htonl(ntohl(tcp.seq) + sequence_step);
	numbers[1] = htonl(ntohl(tcp.ack_seq) + acknowledgement_step);
	return 0;
}
