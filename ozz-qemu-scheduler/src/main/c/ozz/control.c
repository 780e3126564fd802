/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "sysemu/runstate.h"
#include "control.h"
#include "snapshot.h"

static char *restore(void)
{
    OzzCost cost;

    if (!ozz_snapshot_restore(&cost)) {
        return g_strdup("error the guest has taken no checkpoint\n");
    }
    return g_strdup_printf("ok %" PRIu64 " %" PRIu64 "\n",
                           DIV_ROUND_UP(cost.nanoseconds, SCALE_US),
                           cost.pages);
}

static void append_means(GString *text, const char *name, OzzCost total)
{
    uint64_t count = MAX(total.count, 1);

    g_string_append_printf(
        text, " %ss=%" PRIu64 " %s_ns=%" PRIu64 " %s_pages=%" PRIu64, name,
        total.count, name, total.nanoseconds / count, name,
        total.pages / count);
}

static char *stats(void)
{
    GString *text = g_string_new("ok");

    append_means(text, "rewind", ozz_snapshot_rewind_total());
    append_means(text, "checkpoint", ozz_snapshot_checkpoint_total());
    g_string_append_c(text, '\n');
    return g_string_free(text, false);
}

static char *answer(const char *command)
{
    if (g_str_equal(command, "restore")) {
        return restore();
    }
    if (g_str_equal(command, "stats")) {
        return stats();
    }
    return g_strdup("error unknown command: use restore or stats\n");
}

static void end_line(OzzControl *control)
{
    g_autofree char *command = g_strndup(control->line, control->length);
    bool cut_short = control->length == sizeof(control->line);
    g_autofree char *reply = cut_short ? g_strdup("error line too long\n")
                                       : answer(g_strstrip(command));

    control->length = 0;
    qemu_chr_fe_write_all(&control->backend, (uint8_t *)reply, strlen(reply));
}

static int can_receive(void *opaque)
{
    return sizeof_field(OzzControl, line);
}

static void receive(void *opaque, const uint8_t *bytes, int size)
{
    OzzControl *control = opaque;

    for (int i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            end_line(control);
        } else if (control->length < sizeof(control->line)) {
            control->line[control->length++] = bytes[i];
        }
    }
}

static void on_event(void *opaque, QEMUChrEvent event)
{
    if (event == CHR_EVENT_CLOSED) {
        qemu_system_shutdown_request(SHUTDOWN_CAUSE_HOST_UI);
    }
}

void ozz_control_start(OzzControl *control)
{
    qemu_chr_fe_set_handlers(&control->backend, can_receive, receive, on_event,
                             NULL, control, NULL, true);
}
