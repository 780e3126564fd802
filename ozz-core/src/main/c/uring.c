// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptors.h"
#include "uring.h"

/* Newer than the headers of some build machines. */
#define SETUP_SQE128 (1U << 10)
#define SETUP_CQE32 (1U << 11)
#define SETUP_NO_SQARRAY (1U << 16)

static size_t submission_size(const struct io_uring_params *params)
{
	return params->flags & SETUP_SQE128 ? 128 : 64;
}

static size_t completion_size(const struct io_uring_params *params)
{
	return params->flags & SETUP_CQE32 ? 32 : 16;
}

static uint32_t *word(char *ring, uint32_t offset)
{
	return (uint32_t *)(ring + offset);
}

static char *map(int file, size_t size, off_t area)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, area);
}

long uring_set_up(uint32_t entries, struct io_uring_params *params, void **params_out,
		  void **ring_out, void **entries_out)
{
	int file = syscall(SYS_io_uring_setup, entries, params);
	size_t indexes_end, completions_end;
	char *ring, *submissions;

	if (file < 0)
		return -1;
	indexes_end = params->sq_off.array + params->sq_entries * sizeof(uint32_t);
	completions_end = params->cq_off.cqes + params->cq_entries * completion_size(params);
	ring = map(file, indexes_end > completions_end ? indexes_end : completions_end,
		   IORING_OFF_SQ_RING);
	submissions = map(file, params->sq_entries * submission_size(params), IORING_OFF_SQES);
	if (ring != MAP_FAILED && !(params->flags & SETUP_NO_SQARRAY)) {
		for (uint32_t i = 0; i < params->sq_entries; i++)
			word(ring, params->sq_off.array)[i] = i;
	}
	*params_out = params;
	*ring_out = ring;
	*entries_out = submissions;
	return file;
}

long uring_submit(const struct io_uring_params *params, char *ring, char *entries,
		  const void *entry)
{
	uint32_t *tail = word(ring, params->sq_off.tail);
	uint32_t slot = *tail & *word(ring, params->sq_off.ring_mask);

	memcpy(entries + slot * submission_size(params), entry, submission_size(params));
	__atomic_store_n(tail, *tail + 1, __ATOMIC_RELEASE);
	return 0;
}

long uring_complete(const struct io_uring_params *params, char *ring)
{
	uint32_t *head = word(ring, params->cq_off.head);
	uint32_t slot = *head & *word(ring, params->cq_off.ring_mask);
	struct io_uring_cqe completion;

	if (*head == __atomic_load_n(word(ring, params->cq_off.tail), __ATOMIC_ACQUIRE))
		return fail_with(EAGAIN);
	memcpy(&completion, ring + params->cq_off.cqes + slot * completion_size(params),
	       sizeof(completion));
	__atomic_store_n(head, *head + 1, __ATOMIC_RELEASE);
	return completion.res < 0 ? fail_with(-completion.res) : completion.res;
}

long uring_overwrite(const char *params, char *ring, uint64_t field, uint32_t value)
{
	uint32_t offset;

	memcpy(&offset, params + field, sizeof(offset));
	memcpy(ring + offset, &value, sizeof(value));
	return 0;
}
