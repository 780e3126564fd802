/* SPDX-License-Identifier: Apache-2.0 */
/* The guest's own network: loopback, virtual devices, and a TAP device whose far end is the executor. */
#ifndef EXECUTOR_NETWORK_H
#define EXECUTOR_NETWORK_H

/* In init: moves it to the network namespace that programs get, and sets that up. */
void prepare_network(void);

long socket_in_first_network(int domain, int type, int protocol);
long connect_to_nvme_target(void);

#endif
