/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "timers.h"

/* No device of this machine is ever unplugged, so the pointer stays good. */
typedef struct PendingTimer {
    QEMUTimer *timer;
    int64_t expiry;
} PendingTimer;

static QEMUTimer *first_timer(void)
{
    return timerlist_first(main_loop_tlg.tl[QEMU_CLOCK_VIRTUAL]);
}

void ozz_timers_save(OzzTimers *saved)
{
    if (!saved->pending) {
        saved->pending = g_array_new(false, false, sizeof(PendingTimer));
    }
    g_array_set_size(saved->pending, 0);
    for (QEMUTimer *timer = first_timer(); timer; timer = timer->next) {
        PendingTimer entry = {timer, timer->expire_time};

        g_array_append_val(saved->pending, entry);
    }
}

static bool unchanged(const GArray *pending)
{
    QEMUTimer *timer = first_timer();

    for (guint i = 0; i < pending->len; i++, timer = timer->next) {
        const PendingTimer *entry = &g_array_index(pending, PendingTimer, i);

        if (timer != entry->timer || timer->expire_time != entry->expiry) {
            return false;
        }
    }
    return !timer;
}

void ozz_timers_restore(const OzzTimers *saved)
{
    if (unchanged(saved->pending)) {
        return;
    }
    while (first_timer()) {
        timer_del(first_timer());
    }
    for (guint i = 0; i < saved->pending->len; i++) {
        PendingTimer *entry = &g_array_index(saved->pending, PendingTimer, i);

        timer_mod_ns(entry->timer, entry->expiry);
    }
}
