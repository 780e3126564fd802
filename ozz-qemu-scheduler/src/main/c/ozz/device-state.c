/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "hw/char/serial.h"
#include "hw/i386/apic_internal.h"
#include "hw/i386/ioapic.h"
#include "hw/i386/ioapic_internal.h"
#include "hw/isa/i8259_internal.h"
#include "hw/nvram/fw_cfg.h"
#include "hw/rtc/mc146818rtc.h"
#include "hw/timer/i8254.h"
#include "hw/timer/i8254_internal.h"
#include "sysemu/sysemu.h"
#include "device-state.h"

typedef struct Span {
    void *start;
    size_t size;
} Span;

#define SERIAL_DATA_READY 0x01

static GArray *spans;
static SerialState *console;
static size_t total_size;

static void add_span(void *start, size_t size)
{
    Span span = {start, size};

    g_array_append_val(spans, span);
    total_size += size;
}

/* A pointer among these fields must be one that never changes. */
#define ADD_FIELDS(device, first, last)                                        \
    add_span(&(device)->first,                                                 \
             (char *)(&(device)->last + 1) - (char *)&(device)->first)

static void add_serial(SerialState *serial)
{
    console = serial;
    ADD_FIELDS(serial, divider, thr_ipending);
    ADD_FIELDS(serial, last_break_enable, last_break_enable);
    ADD_FIELDS(serial, last_xmit_ts, poll_msl);
    add_span(serial->recv_fifo.data, serial->recv_fifo.capacity);
    add_span(serial->xmit_fifo.data, serial->xmit_fifo.capacity);
}

/* These are saved elsewhere, or hold nothing that a guest can change. */
static bool needs_no_span(Object *device)
{
    static const char *const types[] = {
        TYPE_CPU,   "ozz-scheduler", "isabus-bridge",
        "kvmvapic", "isa-serial",    "virtio-mmio",
    };

    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (object_dynamic_cast(device, types[i])) {
            return true;
        }
    }
    return !object_dynamic_cast(device, TYPE_DEVICE);
}

static int add_device(Object *device, void *unused)
{
    if (object_dynamic_cast(device, TYPE_APIC_COMMON)) {
        ADD_FIELDS(APIC_COMMON(device), apicbase, wait_for_sipi);
    } else if (object_dynamic_cast(device, TYPE_IOAPIC_COMMON)) {
        ADD_FIELDS(IOAPIC_COMMON(device), id, ioredtbl);
        ADD_FIELDS(IOAPIC_COMMON(device), irq_level, irq_eoi);
    } else if (object_dynamic_cast(device, TYPE_PIC_COMMON)) {
        ADD_FIELDS(PIC_COMMON(device), last_irr, elcr);
    } else if (object_dynamic_cast(device, TYPE_PIT_COMMON)) {
        ADD_FIELDS(PIT_COMMON(device), channels, channels);
    } else if (object_dynamic_cast(device, TYPE_MC146818_RTC)) {
        ADD_FIELDS(MC146818_RTC(device), cmos_data, period);
    } else if (object_dynamic_cast(device, TYPE_FW_CFG)) {
        ADD_FIELDS(FW_CFG(device), cur_entry, cur_offset);
        ADD_FIELDS(FW_CFG(device), dma_addr, dma_addr);
    } else if (object_dynamic_cast(device, TYPE_SERIAL)) {
        add_serial(SERIAL(device));
    } else if (!needs_no_span(device)) {
        error_report("ozz-scheduler cannot rewind the device %s; leave it out",
                     object_get_typename(device));
        exit(1);
    }
    return 0;
}

static void find_devices(Notifier *notifier, void *unused)
{
    spans = g_array_new(false, false, sizeof(Span));
    object_child_foreach_recursive(qdev_get_machine(), add_device, NULL);
}

void ozz_device_state_init(void)
{
    static Notifier machine_done = {.notify = find_devices};

    qemu_add_machine_init_done_notifier(&machine_done);
}

void ozz_device_state_save(OzzDeviceState *saved)
{
    uint8_t *to;

    if (!saved->bytes) {
        saved->bytes = g_malloc(total_size);
    }
    to = saved->bytes;
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);

        memcpy(to, span->start, span->size);
        to += span->size;
    }
}

void ozz_device_state_restore(const OzzDeviceState *saved)
{
    const uint8_t *from = saved->bytes;

    /* The main loop stops watching the input of a port that is full. */
    if (console && (console->lsr & SERIAL_DATA_READY)) {
        qemu_chr_fe_accept_input(&console->chr);
    }
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);

        memcpy(span->start, from, span->size);
        from += span->size;
    }
}
