/* SPDX-License-Identifier: GPL-2.0-only */
#include "qemu/osdep.h"
#include "exec/cpu-common.h"
#include "hw/core/cpu.h"
#include "ozz_hypercall.h"
#include "points.h"

/* The host can change the channel at any time, so a copy is what is checked. */
typedef struct PlanCopy {
    struct ozz_plan header;
    struct ozz_point points[OZZ_MAX_POINTS];
    struct ozz_request requests[OZZ_MAX_REQUESTS];
} PlanCopy;

static OzzPoints current;

static bool names_a_cpu(uint64_t index)
{
    return index <= INT_MAX && qemu_get_cpu(index);
}

static bool point_is_valid(const struct ozz_point *point)
{
    return point->thread < OZZ_THREADS && point->occurrence > 0 &&
           point->when <= OZZ_WHEN_AFTER && names_a_cpu(point->cpu);
}

static bool request_is_valid(const struct ozz_request *request)
{
    return request->thread < OZZ_THREADS &&
           request->action <= OZZ_ACTION_READ_LATE;
}

static bool entries_are_valid(const PlanCopy *plan)
{
    for (size_t i = 0; i < plan->header.points; i++) {
        if (!point_is_valid(&plan->points[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < plan->header.requests; i++) {
        if (!request_is_valid(&plan->requests[i])) {
            return false;
        }
    }
    return true;
}

static uint64_t requests_offset(const struct ozz_plan *header)
{
    return sizeof(*header) + header->points * sizeof(struct ozz_point);
}

static uint64_t plan_size(const struct ozz_plan *header)
{
    return requests_offset(header) +
           header->requests * sizeof(struct ozz_request);
}

static bool read_plan(const OzzChannel *channel, uint64_t offset,
                      PlanCopy *plan)
{
    struct ozz_plan *header = &plan->header;

    return ozz_channel_read(channel, offset, header, sizeof(*header)) &&
           header->first_thread < OZZ_THREADS &&
           header->points <= OZZ_MAX_POINTS &&
           header->requests <= OZZ_MAX_REQUESTS &&
           ozz_channel_read(channel, offset + sizeof(*header), plan->points,
                            header->points * sizeof(plan->points[0])) &&
           ozz_channel_read(channel, offset + requests_offset(header),
                            plan->requests,
                            header->requests * sizeof(plan->requests[0])) &&
           entries_are_valid(plan);
}

bool ozz_points_load(const OzzChannel *channel, uint64_t offset,
                     uint64_t buffer, uint64_t buffer_size)
{
    /* Too large for the stack. The BQL guards it. */
    static PlanCopy plan;
    const struct ozz_plan *header = &plan.header;

    if (!read_plan(channel, offset, &plan) || plan_size(header) > buffer_size ||
        !ozz_guest_is_ram(buffer, buffer_size)) {
        return false;
    }

    current.count = header->points;
    for (size_t i = 0; i < current.count; i++) {
        current.entry[i].point = plan.points[i];
        current.entry[i].passes = 0;
        plan.points[i].occurrence = 0;
    }

    QEMU_BUILD_BUG_ON(offsetof(PlanCopy, points) != sizeof(*header));
    cpu_physical_memory_write(buffer, &plan, requests_offset(header));
    cpu_physical_memory_write(buffer + requests_offset(header), plan.requests,
                              header->requests * sizeof(plan.requests[0]));
    return true;
}

int64_t ozz_points_reached(uint64_t thread, uint64_t site, uint64_t when)
{
    int64_t due = 0;

    if (thread >= OZZ_THREADS || when > OZZ_WHEN_AFTER) {
        return OZZ_HYPERCALL_REFUSED;
    }
    for (size_t i = 0; i < current.count; i++) {
        const struct ozz_point *point = &current.entry[i].point;

        if (point->site == site && point->thread == thread &&
            point->when == when &&
            ++current.entry[i].passes == point->occurrence && !due) {
            due = i + 1;
        }
    }
    return due;
}

static void copy_points(OzzPoints *to, const OzzPoints *from)
{
    to->count = from->count;
    memcpy(to->entry, from->entry, from->count * sizeof(from->entry[0]));
}

void ozz_points_save(OzzPoints *saved)
{
    copy_points(saved, &current);
}

void ozz_points_restore(const OzzPoints *saved)
{
    copy_points(&current, saved);
}
