// SPDX-License-Identifier: GPL-2.0
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "channel.h"
#include "jobs.h"
#include "outputs.h"
#include "trace.h"

#define MOST_MAPPINGS 4
#define MAPPING_BYTES SZ_16K
#define HEADER_WORDS 2

struct mapping {
	struct ozz_output range;
	/* A driver may map its ring page by page, but a file's page may need I/O. */
	bool may_fault;
};

static u64 words_of(const struct ozz_output *range)
{
	return HEADER_WORDS + DIV_ROUND_UP(range->size, sizeof(u64));
}

/* What cannot be read counts as zeros. Returns where the next range goes. */
static u64 *copy_range(u64 *to, const struct ozz_output *range, bool may_fault)
{
	u64 *end = to + words_of(range);
	u64 done, part;

	end[-1] = 0;
	*to++ = range->address;
	*to++ = range->size;
	for (done = 0; done < range->size; done += part) {
		const void __user *from = u64_to_user_ptr(range->address + done);
		u64 left;

		part = min_t(u64, range->size - done, PAGE_SIZE - offset_in_page(from));
		if (!may_fault)
			pagefault_disable();
		left = access_ok(from, part) ? raw_copy_from_user((void *)to + done, from, part) :
					       part;
		if (!may_fault)
			pagefault_enable();
		memset((void *)to + done + part - left, 0, left);
	}
	return end;
}

void ozz_report_outputs(unsigned int call)
{
	const struct ozz_output *all = ozz_channel_at(ozz_job->outputs), *range;
	const struct ozz_output *end = all + ozz_job->output_count;
	u64 words = 0, *to;

	for (range = all; range < end; range++)
		words += range->call == call ? words_of(range) : 0;
	to = words ? ozz_trace_words(&ozz_call_result(call)->outputs, words) : NULL;
	for (range = all; to && range < end; range++) {
		if (range->call == call)
			to = copy_range(to, range, false);
	}
}

static int find_mappings(struct mapping *found)
{
	struct vm_area_struct *area;
	VMA_ITERATOR(areas, current->mm, 0);
	int count = 0;

	/* A call that is blocked may hold the lock. */
	if (!mmap_read_trylock(current->mm))
		return 0;
	for_each_vma(areas, area)
	{
		if (count == MOST_MAPPINGS || !area->vm_file || !(area->vm_flags & VM_MAYSHARE))
			continue;
		found[count++] = (struct mapping){
			.range.address = area->vm_start,
			.range.size = min(area->vm_end - area->vm_start, MAPPING_BYTES + 0UL),
			.may_fault =
				!area->vm_file->f_mapping->a_ops->read_folio && !vma_is_shmem(area),
		};
	}
	mmap_read_unlock(current->mm);
	return count;
}

/* The start of each mapping that the process shares with the kernel. */
void ozz_report_mappings(void)
{
	struct mapping found[MOST_MAPPINGS];
	int count = find_mappings(found), i;
	u64 words = 0, *to;

	for (i = 0; i < count; i++)
		words += words_of(&found[i].range);
	to = words ? ozz_trace_words(&ozz_job_result()->mappings, words) : NULL;
	for (i = 0; to && i < count; i++)
		to = copy_range(to, &found[i].range, found[i].may_fault);
}
