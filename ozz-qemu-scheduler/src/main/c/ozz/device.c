/* SPDX-License-Identifier: GPL-2.0-only */
/* -device ozz-scheduler: checks its options and connects the parts. */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "qapi/error.h"
#include "cpu.h"
#include "hw/boards.h"
#include "hw/isa/isa.h"
#include "hw/qdev-properties.h"
#include "hw/qdev-properties-system.h"
#include "sysemu/cpu-timers.h"
#include "control.h"
#include "hypercall.h"
#include "kernel-text.h"
#include "ozz_hypercall.h"
#include "snapshot.h"
#include "suspend.h"
#include "turns.h"
#include "wakeups.h"

/* microvm puts any more above 4 GiB, where a 32-bit out cannot point. */
#define MAX_RAM (3 * GiB)

#define TYPE_OZZ_SCHEDULER "ozz-scheduler"
OBJECT_DECLARE_SIMPLE_TYPE(OzzScheduler, OZZ_SCHEDULER)

struct OzzScheduler {
    ISADevice parent;
    MemoryRegion port;
    OzzChannel channel;
    OzzControl control;
    bool fixed_text;
};

static const char *find_fault(const OzzChannel *channel)
{
    if (!object_resolve_path_type("", TYPE_OZZ_SCHEDULER, NULL)) {
        return "a machine can have only one";
    }
    if (current_machine->smp.max_cpus > OZZ_MAX_CPUS) {
        return "-smp can be at most " stringify(OZZ_MAX_CPUS);
    }
    if (current_machine->ram_size > MAX_RAM) {
        return "-m can be at most 3G";
    }
    if (!QEMU_IS_ALIGNED(channel->base | channel->size, TARGET_PAGE_SIZE)) {
        return "channel-base and channel-size must be multiples of 4096";
    }
    if (!channel->size || !ozz_guest_is_ram(channel->base, channel->size)) {
        return "channel-base and channel-size must name a range of guest RAM";
    }
    return NULL;
}

static void realize(DeviceState *device, Error **errp)
{
    OzzScheduler *scheduler = OZZ_SCHEDULER(device);
    const char *fault = find_fault(&scheduler->channel);

    if (fault) {
        error_setg(errp, "%s", fault);
        return;
    }
    memory_region_init_io(&scheduler->port, OBJECT(device), &ozz_hypercall_ops,
                          &scheduler->channel, TYPE_OZZ_SCHEDULER, 4);
    isa_register_ioport(ISA_DEVICE(device), &scheduler->port,
                        OZZ_HYPERCALL_PORT);
    ozz_turns_init();
    if (scheduler->fixed_text && ozz_turns_enabled()) {
        ozz_kernel_text_enable();
    }
    if (ozz_turns_enabled() && !icount_enabled()) {
        ozz_wakeups_watch();
    }
    ozz_snapshot_init(&scheduler->channel);
    ozz_control_start(&scheduler->control);
}

static void reset(DeviceState *device)
{
    ozz_suspension_restore(&(OzzSuspension){});
}

static Property properties[] = {
    DEFINE_PROP_SIZE("channel-base", OzzScheduler, channel.base, 0),
    DEFINE_PROP_SIZE("channel-size", OzzScheduler, channel.size, 0),
    DEFINE_PROP_CHR("control", OzzScheduler, control.backend),
    DEFINE_PROP_BOOL("fixed-text", OzzScheduler, fixed_text, true),
    DEFINE_PROP_END_OF_LIST(),
};

static void class_init(ObjectClass *class, void *unused)
{
    DeviceClass *device = DEVICE_CLASS(class);

    device->desc = "vCPU scheduler and snapshots for ozz";
    device->realize = realize;
    device->reset = reset;
    device->hotpluggable = false;
    device_class_set_props(device, properties);
    set_bit(DEVICE_CATEGORY_MISC, device->categories);
}

static const TypeInfo types[] = {{
    .name = TYPE_OZZ_SCHEDULER,
    .parent = TYPE_ISA_DEVICE,
    .instance_size = sizeof(OzzScheduler),
    .class_init = class_init,
}};

DEFINE_TYPES(types)
