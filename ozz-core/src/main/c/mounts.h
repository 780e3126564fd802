/* SPDX-License-Identifier: Apache-2.0 */
/* The cgroup hierarchies and binderfs, which programs reach through links in their own folder. */
#ifndef EXECUTOR_MOUNTS_H
#define EXECUTOR_MOUNTS_H

/* Mounts those that the kernel has. Only the first cgroup namespace may make a hierarchy. */
void prepare_mounts(void);

/* Links them into the current folder. */
void link_mounts(void);

#endif
