// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <string.h>
#include <sys/socket.h>

#include "links.h"
#include "netlink.h"

#define PEER_HOST 0xbb
#define FIRST_VIRTUAL_HOST 10
#define HARDWARE_ADDRESS(host) { 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, host }

/* A device comes after those that it names. */
static const struct virtual_link {
	const char *name, *kind, *peer, *lower, *master;
	/* The one attribute that its kind insists on. */
	int attribute, size, value;
} virtual_links[] = {
	{ .name = "dummy0", .kind = "dummy" },
	{ .name = "bridge0", .kind = "bridge" },
	{ .name = "bond0", .kind = "bond" },
	{ .name = "veth0", .kind = "veth", .peer = "veth1" },
	{ .name = "bridge_slave_0",
	  .kind = "veth",
	  .peer = "veth0_to_bridge",
	  .master = "bridge0" },
	{ .name = "bridge_slave_1",
	  .kind = "veth",
	  .peer = "veth1_to_bridge",
	  .master = "bridge0" },
	{ .name = "bond_slave_0", .kind = "veth", .peer = "veth0_to_bond", .master = "bond0" },
	{ .name = "bond_slave_1", .kind = "veth", .peer = "veth1_to_bond", .master = "bond0" },
	{ .name = "veth0_vlan", .kind = "veth", .peer = "veth1_vlan" },
	{ .name = "vlan0", .kind = "vlan", .lower = "veth0_vlan", .attribute = IFLA_VLAN_ID, 2, 0 },
	{ .name = "vlan1", .kind = "vlan", .lower = "veth0_vlan", .attribute = IFLA_VLAN_ID, 2, 1 },
	{ .name = "macvlan0", .kind = "macvlan", .lower = "veth1_vlan" },
	{ .name = "macvlan1", .kind = "macvlan", .lower = "veth1_vlan" },
	{ .name = "ipvlan0", .kind = "ipvlan", .lower = "veth0_vlan" },
	{ .name = "ipvlan1", .kind = "ipvlan", .lower = "veth0_vlan" },
	{ .name = "xfrm0", .kind = "xfrm", .attribute = IFLA_XFRM_IF_ID, 4, 1 },
};

long raise_link(int index)
{
	struct ifinfomsg link = { .ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP };
	struct netlink_request request;

	netlink_begin(&request, RTM_NEWLINK, 0, &link, sizeof(link));
	return netlink_change_route(&request);
}

static void add_ip(struct netlink_request *request, int type, int family, unsigned char host)
{
	const unsigned char four[] = { 172, 20, 20, host }, six[] = { 0xfe, 0x80, [15] = host };

	if (family == AF_INET)
		netlink_add(request, type, four, sizeof(four));
	else
		netlink_add(request, type, six, sizeof(six));
}

static void join_subnet(int index, int family, int prefix, unsigned char host)
{
	const unsigned char peer_hardware[] = HARDWARE_ADDRESS(PEER_HOST);
	struct ifaddrmsg address = { .ifa_family = family,
				     .ifa_prefixlen = prefix,
				     .ifa_flags = IFA_F_NODAD,
				     .ifa_index = index };
	struct ndmsg neighbour = { .ndm_family = family,
				   .ndm_ifindex = index,
				   .ndm_state = NUD_PERMANENT };
	struct netlink_request request;

	netlink_begin(&request, RTM_NEWADDR, NLM_F_CREATE, &address, sizeof(address));
	add_ip(&request, IFA_LOCAL, family, host);
	netlink_change_route(&request);

	netlink_begin(&request, RTM_NEWNEIGH, NLM_F_CREATE, &neighbour, sizeof(neighbour));
	add_ip(&request, NDA_DST, family, PEER_HOST);
	netlink_add(&request, NDA_LLADDR, peer_hardware, sizeof(peer_hardware));
	netlink_change_route(&request);
}

void configure_link(int index, unsigned char host)
{
	const unsigned char hardware[] = HARDWARE_ADDRESS(host);
	struct ifinfomsg link = { .ifi_index = index };
	struct netlink_request request;

	netlink_begin(&request, RTM_NEWLINK, 0, &link, sizeof(link));
	netlink_add(&request, IFLA_ADDRESS, hardware, sizeof(hardware));
	netlink_change_route(&request);
	raise_link(index);
	join_subnet(index, AF_INET, 24, host);
	join_subnet(index, AF_INET6, 120, host);
}

static void add_text(struct netlink_request *request, int type, const char *text)
{
	netlink_add(request, type, text, strlen(text) + 1);
}

/* Returns false if the device is missing. */
static bool add_device(struct netlink_request *request, int type, const char *name)
{
	int index = if_nametoindex(name);

	netlink_add(request, type, &index, sizeof(index));
	return index;
}

static bool make_link(const struct virtual_link *wanted)
{
	struct ifinfomsg link = { 0 };
	struct netlink_request request;
	struct nlattr *info, *settings;

	netlink_begin(&request, RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL, &link, sizeof(link));
	add_text(&request, IFLA_IFNAME, wanted->name);
	if ((wanted->lower && !add_device(&request, IFLA_LINK, wanted->lower)) ||
	    (wanted->master && !add_device(&request, IFLA_MASTER, wanted->master)))
		return false;
	info = netlink_add(&request, IFLA_LINKINFO, "", 0);
	add_text(&request, IFLA_INFO_KIND, wanted->kind);
	settings = netlink_add(&request, IFLA_INFO_DATA, "", 0);
	if (wanted->attribute)
		netlink_add(&request, wanted->attribute, &wanted->value, wanted->size);
	if (wanted->peer) {
		struct nlattr *peer = netlink_add(&request, VETH_INFO_PEER, &link, sizeof(link));

		add_text(&request, IFLA_IFNAME, wanted->peer);
		netlink_extend(&request, peer);
	}
	netlink_extend(&request, settings);
	netlink_extend(&request, info);
	return netlink_change_route(&request) >= 0;
}

bool make_virtual_links(void)
{
	unsigned char host = FIRST_VIRTUAL_HOST;

	for (size_t i = 0; i < sizeof(virtual_links) / sizeof(*virtual_links); i++) {
		const struct virtual_link *link = &virtual_links[i];

		if (!make_link(link))
			continue;
		configure_link(if_nametoindex(link->name), host++);
		if (link->peer)
			configure_link(if_nametoindex(link->peer), host++);
	}
	return host != FIRST_VIRTUAL_HOST;
}
