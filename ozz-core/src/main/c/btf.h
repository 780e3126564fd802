/* SPDX-License-Identifier: Apache-2.0 */
/* The pseudo-call that looks a name up in the kernel's type information. */
#ifndef EXECUTOR_BTF_H
#define EXECUTOR_BTF_H

/* Fails with ENOSYS on a kernel that has none. */
long btf_id_of(const char *name);

#endif
