// SPDX-License-Identifier: GPL-2.0
/* rq: write() submits a request, a work item completes it, read() reaps it. */
#include <linux/fs.h>
#include <linux/log2.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>
#include "rq_uapi.h"

struct rq_req {
	u64 tag;
	u64 result;
};

struct rq_ctx {
	struct mutex setup_lock, submit_lock, reap_lock;
	bool ready;
	unsigned int entries;
	struct rq_req **sq, **cq;
	unsigned int head; /* next to submit; under submit_lock */
	unsigned int done; /* next to complete; the worker's */
	unsigned int tail; /* next to reap; under reap_lock */
	wait_queue_head_t done_wq, space_wq;
	struct work_struct work;
};

static void rq_complete(struct rq_ctx *c)
{
	unsigned int done = c->done;

	while (done != smp_load_acquire(&c->head)) {
		unsigned int i = done & (c->entries - 1);
		struct rq_req *r = c->sq[i];

		r->result = ~r->tag;
		c->cq[i] = r;
		smp_store_release(&c->done, ++done);
	}
	wake_up_interruptible(&c->done_wq);
}

static void rq_work(struct work_struct *w)
{
	rq_complete(container_of(w, struct rq_ctx, work));
}

static long rq_setup(struct rq_ctx *c, void __user *arg)
{
	struct rq_params p;
	struct rq_req **slots;

	if (copy_from_user(&p, arg, sizeof(p)))
		return -EFAULT;
	if (p.flags || p.entries > RQ_MAX_ENTRIES || !is_power_of_2(p.entries))
		return -EINVAL;
	guard(mutex)(&c->setup_lock);
	if (c->ready)
		return -EBUSY;
	slots = kcalloc(2 * p.entries, sizeof(*slots), GFP_KERNEL);
	if (!slots)
		return -ENOMEM;
	c->entries = p.entries;
	c->sq = slots;
	c->cq = slots + p.entries;
	WRITE_ONCE(c->ready, true); /* BUG A: wants smp_store_release() */
	return 0;
}

static bool rq_has_space(struct rq_ctx *c)
{
	return READ_ONCE(c->head) - smp_load_acquire(&c->tail) < c->entries;
}

static bool rq_has_done(struct rq_ctx *c)
{
	return READ_ONCE(c->done) !=
	       READ_ONCE(c->tail); /* BUG B: wants smp_load_acquire(&c->done) */
}

static ssize_t rq_write(struct file *f, const char __user *buf, size_t len, loff_t *pos)
{
	struct rq_ctx *c = f->private_data;
	struct rq_req *r;
	u64 tag;

	if (!smp_load_acquire(&c->ready))
		return -ENXIO;
	if (len != sizeof(tag))
		return -EINVAL;
	if (copy_from_user(&tag, buf, sizeof(tag)))
		return -EFAULT;
	guard(mutex)(&c->submit_lock);
	if (!rq_has_space(c)) {
		if (f->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (wait_event_interruptible(c->space_wq, rq_has_space(c)))
			return -ERESTARTSYS;
	}
	r = kzalloc(sizeof(*r), GFP_KERNEL);
	if (!r)
		return -ENOMEM;
	r->tag = tag;
	c->sq[c->head & (c->entries - 1)] = r;
	smp_store_release(&c->head, c->head + 1);
	schedule_work(&c->work);
	return len;
}

static ssize_t rq_read(struct file *f, char __user *buf, size_t len, loff_t *pos)
{
	struct rq_ctx *c = f->private_data;
	struct rq_req *r, out;

	if (!smp_load_acquire(&c->ready))
		return -ENXIO;
	if (len < sizeof(out))
		return -EINVAL;
	scoped_guard(mutex, &c->reap_lock)
	{
		if (!rq_has_done(c)) {
			if (f->f_flags & O_NONBLOCK)
				return -EAGAIN;
			if (wait_event_interruptible(c->done_wq, rq_has_done(c)))
				return -ERESTARTSYS;
		}
		r = c->cq[c->tail & (c->entries - 1)];
		out = *r;
		kfree(r);
		smp_store_release(&c->tail, c->tail + 1);
		if (waitqueue_active(&c->space_wq)) /* BUG C: wants wq_has_sleeper() */
			wake_up_interruptible(&c->space_wq);
	}
	return copy_to_user(buf, &out, sizeof(out)) ? -EFAULT : sizeof(out);
}

static __poll_t rq_poll(struct file *f, poll_table *pt)
{
	struct rq_ctx *c = f->private_data;

	if (!smp_load_acquire(&c->ready))
		return EPOLLERR;
	poll_wait(f, &c->done_wq, pt);
	poll_wait(f, &c->space_wq, pt);
	return (rq_has_done(c) ? EPOLLIN : 0) | (rq_has_space(c) ? EPOLLOUT : 0);
}

static long rq_ioctl(struct file *f, unsigned int cmd, unsigned long arg)
{
	struct rq_ctx *c = f->private_data;

	switch (cmd) {
	case RQ_IOC_SETUP:
		return rq_setup(c, (void __user *)arg);
	case RQ_IOC_KICK:
		flush_work(&c->work);
		return 0;
	}
	return -ENOTTY;
}

static int rq_open(struct inode *inode, struct file *f)
{
	struct rq_ctx *c = kzalloc(sizeof(*c), GFP_KERNEL);

	if (!c)
		return -ENOMEM;
	mutex_init(&c->setup_lock);
	mutex_init(&c->submit_lock);
	mutex_init(&c->reap_lock);
	init_waitqueue_head(&c->done_wq);
	init_waitqueue_head(&c->space_wq);
	INIT_WORK(&c->work, rq_work);
	f->private_data = c;
	return stream_open(inode, f);
}

static int rq_release(struct inode *inode, struct file *f)
{
	struct rq_ctx *c = f->private_data;

	cancel_work_sync(&c->work);
	for (; c->tail != c->head; c->tail++)
		kfree(c->sq[c->tail & (c->entries - 1)]);
	kfree(c->sq);
	kfree(c);
	return 0;
}

static const struct file_operations rq_fops = {
	.owner = THIS_MODULE,
	.open = rq_open,
	.release = rq_release,
	.read = rq_read,
	.write = rq_write,
	.poll = rq_poll,
	.unlocked_ioctl = rq_ioctl,
};
static struct miscdevice rq_dev = { .minor = MISC_DYNAMIC_MINOR, .name = "rq", .fops = &rq_fops };
module_misc_device(rq_dev);
MODULE_DESCRIPTION("request ring");
MODULE_LICENSE("GPL");
