/* SPDX-License-Identifier: Apache-2.0 */
/* What the guest needs once, at boot. */
#ifndef EXECUTOR_MACHINE_H
#define EXECUTOR_MACHINE_H

void prepare_machine(void);

#endif
