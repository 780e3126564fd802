/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "io/channel-buffer.h"
#include "migration/global_state.h"
#include "migration/qemu-file.h"
#include "migration/savevm.h"
#include "sysemu/runstate.h"
#include "migration-state.h"

/* A magic number and a version, which are saved but not loaded. */
#define HEADER_SIZE 8

static void check(int status, const char *what)
{
    if (status < 0) {
        error_report("ozz-scheduler: cannot %s the devices: %s", what,
                     strerror(-status));
        exit(EXIT_FAILURE);
    }
}

void ozz_migration_state_save(OzzMigrationState *saved)
{
    QIOChannelBuffer *buffer = qio_channel_buffer_new(saved->size);
    QEMUFile *file = qemu_file_new_output(QIO_CHANNEL(buffer));

    global_state_store_running();
    check(qemu_save_device_state(file), "save");
    qemu_fflush(file);

    g_free(saved->stream);
    saved->size = buffer->usage - HEADER_SIZE;
    saved->stream = g_memdup2(buffer->data + HEADER_SIZE, saved->size);
    qemu_fclose(file);
    object_unref(buffer);
}

void ozz_migration_state_restore(const OzzMigrationState *saved)
{
    QIOChannelBuffer *buffer = qio_channel_buffer_new(saved->size);
    QEMUFile *file = qemu_file_new_input(QIO_CHANNEL(buffer));

    memcpy(buffer->data, saved->stream, saved->size);
    buffer->usage = saved->size;

    /* The stream leaves out whatever still had its value from reset. */
    qemu_system_reset(SHUTDOWN_CAUSE_SNAPSHOT_LOAD);
    check(qemu_load_device_state(file), "load");
    qemu_fclose(file);
    object_unref(buffer);
}
