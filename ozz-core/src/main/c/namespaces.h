/* SPDX-License-Identifier: Apache-2.0 */
/* The namespaces that all jobs share, apart from the network's. */
#ifndef EXECUTOR_NAMESPACES_H
#define EXECUTOR_NAMESPACES_H

/* In init. Each kind that the kernel lacks is left out. */
void enter_namespaces(void);

#endif
