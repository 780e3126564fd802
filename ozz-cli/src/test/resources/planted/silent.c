// SPDX-License-Identifier: GPL-2.0
/* Missing barriers that crash nothing, and oddities that are no bugs. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/rcupdate_wait.h>
#include <linux/timer.h>
#include <linux/wait.h>

struct record {
	u32 first, second;
};

struct state {
	wait_queue_head_t waiters;
	struct timer_list reminder;
	struct mutex gate;
	spinlock_t server;
	int ready, sequence, missed;
	struct record record, *fresh, ring[4];
	unsigned int head, tail;
	u32 packets, bytes;
	int flags[2];
	u32 *page;
	u32 __user *mapping;
};

static int map_state(struct file *file, struct vm_area_struct *area);
#define MAP_STATE map_state

#include "actions.h"

static long answer(void __user *reply, u32 first, u32 second)
{
	struct record record = { first, second };

	return copy_to_user(reply, &record, sizeof(record)) ? -EFAULT : 0;
}

ACTION(announce)
{
	WRITE_ONCE(s->ready, 1);
	if (fixed)
		smp_mb();
	if (waitqueue_active(&s->waiters)) /* barrier: announce */
		wake_up(&s->waiters);
	return 0;
}

ACTION(await)
{
	return wait_event_interruptible(s->waiters, READ_ONCE(s->ready));
}

ACTION(await_unkillably)
{
	wait_event(s->waiters, READ_ONCE(s->ready));
	return 0;
}

ACTION(await_a_second)
{
	wait_event_timeout(s->waiters, READ_ONCE(s->ready), HZ);
	return 0;
}

ACTION(await_a_tick)
{
	wait_event_timeout(s->waiters, READ_ONCE(s->ready), 2);
	return 0;
}

ACTION(wake_all)
{
	wake_up(&s->waiters);
	return 0;
}

static void remind(struct timer_list *timer)
{
	wake_up(&container_of(timer, struct state, reminder)->waiters);
}

/* The barrier is left out on purpose, and a timer makes up for it. */
ACTION(announce_and_remind)
{
	WRITE_ONCE(s->ready, 1);
	if (waitqueue_active(&s->waiters))
		wake_up(&s->waiters);
	else
		mod_timer(&s->reminder, jiffies + HZ / 10);
	return 0;
}

ACTION(nap)
{
	msleep(30);
	return 7;
}

/* The second caller sleeps on the mutex, where no signal reaches it. */
ACTION(await_under_mutex)
{
	guard(mutex)(&s->gate);
	return wait_event_interruptible(s->waiters, READ_ONCE(s->ready));
}

/* Whoever finds the lock held leaves its request to the holder. */
ACTION(request)
{
	if (!spin_trylock(&s->server)) {
		xchg(&s->missed, 1);
		if (!spin_trylock(&s->server))
			return await(s, fixed, reply);
	}
	spin_unlock(&s->server);
	return 0;
}

ACTION(serve)
{
	spin_lock(&s->server);
	spin_unlock(&s->server);
	if (fixed)
		smp_mb();
	if (READ_ONCE(s->missed)) /* barrier: serve */
		return announce(s, true, reply);
	return 0;
}

ACTION(post)
{
	WRITE_ONCE(s->record.first, 42);
	if (fixed)
		smp_wmb();
	WRITE_ONCE(s->ready, 1); /* barrier: post */
	return 0;
}

ACTION(fetch)
{
	if (!READ_ONCE(s->ready))
		return -EAGAIN;
	smp_rmb();
	return answer(reply, READ_ONCE(s->record.first), 0);
}

/* Each word on its own is one that it could get in order. */
ACTION(fetch_anyway)
{
	int ready = smp_load_acquire(&s->ready);

	return answer(reply, ready, READ_ONCE(s->record.first));
}

/* The executor gives it up long before it returns. */
ACTION(dawdle)
{
	if (smp_load_acquire(&s->ready) && !READ_ONCE(s->record.first))
		mdelay(2600);
	return 0;
}

/* The callback is queued before any tick has told the kernel how late it is. */
ACTION(dawdle_and_await_callback)
{
	struct rcu_synchronize grace;
	bool torn = smp_load_acquire(&s->ready) && !READ_ONCE(s->record.first);

	init_completion(&grace.completion);
	local_irq_disable();
	if (torn)
		mdelay(500);
	call_rcu(&grace.head, wakeme_after_rcu);
	local_irq_enable();
	wait_for_completion(&grace.completion);
	return 0;
}

/* It is asleep when its time is up, and yet on its way. */
ACTION(dawdle_and_nap)
{
	if (smp_load_acquire(&s->ready) && !READ_ONCE(s->record.first)) {
		mdelay(2600);
		msleep(500);
	}
	return 0;
}

ACTION(fail_briefly)
{
	WRITE_ONCE(s->record.first, 1);
	WRITE_ONCE(s->record.first, 2);
	WRITE_ONCE(s->ready, 1);
	WRITE_ONCE(s->ready, 0);
	return 0;
}

/* It can see 1 and 1 with nothing reordered, but that takes three switches. */
ACTION(read_state_first)
{
	u32 state = READ_ONCE(s->record.first);

	smp_rmb();
	return answer(reply, state, READ_ONCE(s->ready));
}

/* What it stores is zero, as new memory often is anyway. */
ACTION(post_fresh)
{
	struct record *record = kmalloc(sizeof(*record), GFP_KERNEL);

	if (!record)
		return -ENOMEM;
	WRITE_ONCE(record->second, 0);
	if (fixed)
		smp_wmb();
	WRITE_ONCE(s->fresh, record); /* barrier: post_fresh */
	return 0;
}

ACTION(fetch_fresh)
{
	struct record *record = READ_ONCE(s->fresh);

	return record ? answer(reply, 0, READ_ONCE(record->second)) : -EAGAIN;
}

ACTION(update_both)
{
	WRITE_ONCE(s->sequence, s->sequence + 1);
	smp_wmb();
	WRITE_ONCE(s->packets, s->packets + 1);
	WRITE_ONCE(s->bytes, s->bytes + 100);
	if (fixed)
		smp_wmb();
	WRITE_ONCE(s->sequence, s->sequence + 1); /* barrier: update_both */
	return 0;
}

/* It gives up in the middle of an update, so it never has half of one. */
ACTION(read_both)
{
	int before = smp_load_acquire(&s->sequence);
	u32 packets = READ_ONCE(s->packets), bytes = READ_ONCE(s->bytes);

	smp_rmb();
	if (before % 2 || READ_ONCE(s->sequence) != before)
		return -EAGAIN;
	return answer(reply, packets, bytes);
}

ACTION(produce)
{
	unsigned int tail = s->tail;

	s->ring[tail % ARRAY_SIZE(s->ring)] = (struct record){ 11, 12 };
	smp_store_release(&s->tail, tail + 1);
	return 0;
}

/* Only the length of the first copy depends on the tail, and its address does not. */
ACTION(drain)
{
	unsigned int head = s->head;
	unsigned int tail = READ_ONCE(s->tail); /* barrier: drain */
	long count = 0;

	if (fixed)
		smp_rmb();
	while (head != tail && count < 2) {
		unsigned int slot = head % ARRAY_SIZE(s->ring);
		unsigned int some = min3(tail - head, 2U, (unsigned int)ARRAY_SIZE(s->ring) - slot);

		if (copy_to_user(reply, &s->ring[slot], some * sizeof(*s->ring)))
			return -EFAULT;
		head += some;
		count += some;
	}
	s->head = head;
	return count;
}

ACTION(fetch_to_page)
{
	if (!READ_ONCE(s->ready))
		return -EAGAIN;
	smp_rmb();
	s->page[1] = READ_ONCE(s->record.first);
	return 0;
}

ACTION(post_to_page)
{
	WRITE_ONCE(s->page[1], 42);
	if (fixed)
		smp_wmb();
	WRITE_ONCE(s->page[0], 1); /* barrier: post_to_page */
	return 0;
}

/* Stands for user space, which knows the page only by its mapping. */
ACTION(fetch_from_mapping)
{
	u32 ready, value;

	if (copy_from_user(&ready, s->mapping, sizeof(ready)) || !ready)
		return -EAGAIN;
	smp_rmb();
	if (copy_from_user(&value, s->mapping + 1, sizeof(value)))
		return -EFAULT;
	return answer(reply, value, 0);
}

ACTION(count)
{
	WRITE_ONCE(s->bytes, READ_ONCE(s->bytes) + 100);
	WRITE_ONCE(s->packets, READ_ONCE(s->packets) + 1);
	return 0;
}

ACTION(read_counts)
{
	u32 packets = READ_ONCE(s->packets);

	return answer(reply, packets, READ_ONCE(s->bytes));
}

ACTION(read_average)
{
	u32 packets = READ_ONCE(s->packets);

	return packets ? answer(reply, READ_ONCE(s->bytes) / packets, 0) : -ENODATA;
}

/* It replies only after the reordering, and never twice the same. */
ACTION(fetch_time)
{
	bool behind = READ_ONCE(s->ready) && !READ_ONCE(s->record.first);

	return answer(reply, behind ? rdtsc() : 0, get_random_u32());
}

/* It gives out a time halfway through post() too. On a later day it skips the reordered load. */
ACTION(fetch_time_midway)
{
	bool later =
		ktime_get_real_seconds() > mktime64(2024, 1, 1, 0, 0, 0) + ktime_get_seconds() + 60;
	int ready = smp_load_acquire(&s->ready);

	if (ready && later)
		return answer(reply, 0, 0);
	return answer(reply, ready != !!READ_ONCE(s->record.first) ? rdtsc() : 0, 0);
}

/* Both stamps are of one tick, which a snapshot makes the same in run after run. */
ACTION(stamp)
{
	u32 now = ktime_get_real_seconds();

	WRITE_ONCE(s->record.first, now);
	WRITE_ONCE(s->record.second, now);
	return 0;
}

ACTION(read_stamps)
{
	u32 second = READ_ONCE(s->record.second);

	return answer(reply, READ_ONCE(s->record.first), second);
}

static __always_inline long claim(struct state *s, bool fixed, int own)
{
	WRITE_ONCE(s->flags[own], 1);
	if (fixed)
		smp_mb();
	return READ_ONCE(s->flags[!own]) ? -EBUSY : 0; /* barrier: claim */
}

ACTION(claim_first)
{
	return claim(s, fixed, 0);
}

ACTION(claim_second)
{
	return claim(s, true, 1);
}

static int map_state(struct file *file, struct vm_area_struct *area)
{
	struct state *s = file->private_data;

	s->mapping = (u32 __user *)area->vm_start;
	return vm_insert_page(area, area->vm_start, virt_to_page(s->page));
}

static const struct action *actions(void)
{
	static const struct action list[] = {
		ENTRY(announce),
		ENTRY(await),
		ENTRY(await_unkillably),
		ENTRY(await_a_second),
		ENTRY(await_a_tick),
		ENTRY(wake_all),
		ENTRY(announce_and_remind),
		ENTRY(nap),
		ENTRY(await_under_mutex),
		ENTRY(request),
		ENTRY(serve),
		ENTRY(post),
		ENTRY(fetch),
		ENTRY(fetch_anyway),
		ENTRY(dawdle),
		ENTRY(dawdle_and_await_callback),
		ENTRY(dawdle_and_nap),
		ENTRY(fail_briefly),
		ENTRY(read_state_first),
		ENTRY(post_fresh),
		ENTRY(fetch_fresh),
		ENTRY(update_both),
		ENTRY(read_both),
		ENTRY(produce),
		ENTRY(drain),
		ENTRY(fetch_to_page),
		ENTRY(post_to_page),
		ENTRY(fetch_from_mapping),
		ENTRY(count),
		ENTRY(read_counts),
		ENTRY(read_average),
		ENTRY(fetch_time),
		ENTRY(fetch_time_midway),
		ENTRY(stamp),
		ENTRY(read_stamps),
		ENTRY(claim_first),
		ENTRY(claim_second),
		{},
	};

	return list;
}

static int set_up(struct state *s)
{
	init_waitqueue_head(&s->waiters);
	timer_setup(&s->reminder, remind, 0);
	mutex_init(&s->gate);
	spin_lock_init(&s->server);
	s->page = (u32 *)get_zeroed_page(GFP_KERNEL);
	return s->page ? 0 : -ENOMEM;
}

static void tear_down(struct state *s)
{
	timer_delete_sync(&s->reminder);
	free_page((unsigned long)s->page);
	kfree(s->fresh);
}
