// SPDX-License-Identifier: GPL-2.0
/*
 * The doorbell shares the console's serial port, so the host has all of a
 * crash report by the time it hears of the crash. No driver owns that port:
 * the early console only writes to it.
 */
#include <linux/init.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/moduleparam.h>
#include <linux/serial_reg.h>
#include <linux/wait.h>

#include "channel.h"
#include "hypercall.h"
#include "scheduler.h"

#define SERIAL_PORT 0x3f8

struct ozz_channel *ozz_channel;
const struct ozz_scheduler *ozz_scheduler = &ozz_guest_scheduler;

static DECLARE_WAIT_QUEUE_HEAD(doorbell_waiters);
static bool rung;

static unsigned long channel_base;
static bool use_qemu;
core_param(ozz_channel, channel_base, ulong, 0);
core_param(ozz_qemu, use_qemu, bool, 0);

void ozz_channel_announce(enum ozz_state state)
{
	/* It is the host's turn, and that takes real time. */
	ozz_scheduler->skip_idle(false);
	if (ozz_channel)
		smp_store_release(&ozz_channel->state, state);
	while (!(inb(SERIAL_PORT + UART_LSR) & UART_LSR_THRE))
		cpu_relax();
	outb(OZZ_DOORBELL, SERIAL_PORT + UART_TX);
}

/* Returns once the host has written the next batch. */
void ozz_channel_wait(void)
{
	ozz_channel_announce(OZZ_STATE_IDLE);
	wait_event_idle(doorbell_waiters, READ_ONCE(rung));
	WRITE_ONCE(rung, false);
}

/* The host takes this line for a fault of ozz, never for a finding. */
void ozz_fail(const char *reason)
{
	panic("ozz failed: %s", reason);
}

static irqreturn_t on_doorbell(int irq, void *unused)
{
	while (inb(SERIAL_PORT + UART_LSR) & UART_LSR_DR) {
		if (inb(SERIAL_PORT + UART_RX) == OZZ_DOORBELL)
			WRITE_ONCE(rung, true);
	}
	wake_up(&doorbell_waiters);
	return IRQ_HANDLED;
}

static int __init open_channel(void)
{
	ozz_channel = memremap(channel_base, OZZ_CHANNEL_BYTES, MEMREMAP_WB);
	if (!ozz_channel)
		ozz_fail("the channel cannot be mapped");
	if (num_online_cpus() != OZZ_THREADS)
		ozz_fail("the kernel did not bring up exactly two CPUs");
	if (request_irq(OZZ_SERIAL_IRQ, on_doorbell, 0, "ozz", NULL))
		ozz_fail("the serial port's interrupt is taken");
	outb(UART_MCR_DTR | UART_MCR_RTS | UART_MCR_OUT2, SERIAL_PORT + UART_MCR);
	outb(UART_IER_RDI, SERIAL_PORT + UART_IER);

	if (use_qemu) {
		if (ozz_hypercall(OZZ_HC_HELLO, 0, 0, 0) != OZZ_HYPERCALL_VERSION)
			ozz_fail("QEMU speaks another version of the hypercalls");
		ozz_scheduler = &ozz_qemu_scheduler;
	}
	return 0;
}
late_initcall(open_channel);
