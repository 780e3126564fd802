// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/btf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "btf.h"
#include "descriptors.h"

/* Newer than the headers of some build machines. */
#define KIND_DECL_TAG 17
#define KIND_ENUM64 19

/* How many 32-bit words follow a type's own record. */
static size_t words_after(const struct btf_type *type)
{
	switch (BTF_INFO_KIND(type->info)) {
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case KIND_DECL_TAG:
		return 1;
	case BTF_KIND_ARRAY:
		return 3;
	case BTF_KIND_ENUM:
	case BTF_KIND_FUNC_PROTO:
		return 2 * BTF_INFO_VLEN(type->info);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_DATASEC:
	case KIND_ENUM64:
		return 3 * BTF_INFO_VLEN(type->info);
	default:
		return 0;
	}
}

static long search(const char *table, const char *name)
{
	const struct btf_header *header = (const void *)table;
	const char *names = table + header->hdr_len + header->str_off;
	const char *types = table + header->hdr_len + header->type_off;
	long id = 1;

	for (size_t at = 0; at < header->type_len; id++) {
		const struct btf_type *type = (const void *)(types + at);

		if (!strcmp(names + type->name_off, name))
			return id;
		at += sizeof(*type) + sizeof(__u32) * words_after(type);
	}
	return fail_with(ENOENT);
}

static long search_file(int file, size_t size, const char *name)
{
	char *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	size_t filled = 0;
	long got, id;

	if (table == MAP_FAILED)
		return -1;
	while ((got = read(file, table + filled, size - filled)) > 0)
		filled += got;
	id = filled == size ? search(table, name) : fail_with(EIO);
	munmap(table, size);
	return id;
}

long btf_id_of(const char *name)
{
	int file = open("/sys/kernel/btf/vmlinux", O_RDONLY);
	struct stat status;

	if (file < 0)
		return fail_with(errno == ENOENT ? ENOSYS : errno);
	return close_after(file,
			   fstat(file, &status) ? -1 : search_file(file, status.st_size, name));
}
