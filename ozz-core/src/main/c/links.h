/* SPDX-License-Identifier: Apache-2.0 */
/* Makes network devices, and gives them addresses. */
#ifndef EXECUTOR_LINKS_H
#define EXECUTOR_LINKS_H

#include <stdbool.h>

long raise_link(int index);

/* Raises it, with addresses that end in @host and with the peer as a fixed neighbour. */
void configure_link(int index, unsigned char host);

/* Makes those of syzkaller's virtual devices that the kernel has, and returns whether it has any. */
bool make_virtual_links(void);

#endif
