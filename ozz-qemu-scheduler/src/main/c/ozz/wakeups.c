/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Without -icount the main loop fires the guest's timers, and QEMU wakes it
 * whenever the first of them changes: several times in each test. That is
 * needed only if the main loop would otherwise sleep too long.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "hooks.h"
#include "wakeups.h"

/* In the host's time. */
static int64_t planned_wakeup = INT64_MAX;
static bool watching;

static int64_t first_expiry(void)
{
    int64_t wait = timerlist_deadline_ns(main_loop_tlg.tl[QEMU_CLOCK_VIRTUAL]);
    int64_t expiry;

    if (wait < 0 || sadd64_overflow(get_clock(), wait, &expiry)) {
        return INT64_MAX;
    }
    return expiry;
}

static void note_plan(Notifier *notifier, void *data)
{
    const MainLoopPoll *poll = data;

    if (poll->state == MAIN_LOOP_POLL_FILL) {
        planned_wakeup = first_expiry();
    }
}

void ozz_wakeups_watch(void)
{
    static Notifier before_sleep = {.notify = note_plan};

    main_loop_poll_add_notifier(&before_sleep);
    watching = true;
}

bool ozz_main_loop_wakes_in_time(void)
{
    return watching && qemu_mutex_iothread_locked() &&
           planned_wakeup <= first_expiry();
}
