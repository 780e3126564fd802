/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * vCPUs and devices by way of QEMU's migration code. It is slower than copying
 * them, but also reaches the state that KVM keeps. The machine must be stopped.
 */
#ifndef HW_OZZ_MIGRATION_STATE_H
#define HW_OZZ_MIGRATION_STATE_H

typedef struct OzzMigrationState {
    void *stream;
    size_t size;
} OzzMigrationState;

/* Both end QEMU if they fail, since the machine is then of no more use. */
void ozz_migration_state_save(OzzMigrationState *saved);
void ozz_migration_state_restore(const OzzMigrationState *saved);

#endif
