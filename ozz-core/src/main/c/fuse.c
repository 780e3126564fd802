// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <unistd.h>

#include "descriptors.h"
#include "fuse.h"

/* Newer than the headers of some build machines. */
#define OPCODE_TMPFILE 51
#define OPCODE_STATX 52

/* In the order of the pointers that a program passes. */
enum reply {
	REPLY_INIT,
	REPLY_LSEEK,
	REPLY_BMAP,
	REPLY_POLL,
	REPLY_XATTR,
	REPLY_LOCK,
	REPLY_STATFS,
	REPLY_WRITE,
	REPLY_READ,
	REPLY_OPEN,
	REPLY_ATTRIBUTES,
	REPLY_ENTRY,
	REPLY_LISTING,
	REPLY_LISTING_PLUS,
	REPLY_CREATE,
	REPLY_IOCTL,
	REPLY_STATX,
	/* Just the header of the first. */
	REPLY_BARE,
	REPLY_NONE,
};

static const struct {
	unsigned int opcode;
	enum reply reply;
} suitable[] = {
	{ FUSE_INIT, REPLY_INIT },
	{ FUSE_LSEEK, REPLY_LSEEK },
	{ FUSE_BMAP, REPLY_BMAP },
	{ FUSE_POLL, REPLY_POLL },
	{ FUSE_GETXATTR, REPLY_XATTR },
	{ FUSE_LISTXATTR, REPLY_XATTR },
	{ FUSE_GETLK, REPLY_LOCK },
	{ FUSE_STATFS, REPLY_STATFS },
	{ FUSE_WRITE, REPLY_WRITE },
	{ FUSE_COPY_FILE_RANGE, REPLY_WRITE },
	{ FUSE_READ, REPLY_READ },
	{ FUSE_READLINK, REPLY_READ },
	{ FUSE_OPEN, REPLY_OPEN },
	{ FUSE_OPENDIR, REPLY_OPEN },
	{ FUSE_GETATTR, REPLY_ATTRIBUTES },
	{ FUSE_SETATTR, REPLY_ATTRIBUTES },
	{ FUSE_LOOKUP, REPLY_ENTRY },
	{ FUSE_SYMLINK, REPLY_ENTRY },
	{ FUSE_LINK, REPLY_ENTRY },
	{ FUSE_MKNOD, REPLY_ENTRY },
	{ FUSE_MKDIR, REPLY_ENTRY },
	{ FUSE_READDIR, REPLY_LISTING },
	{ FUSE_READDIRPLUS, REPLY_LISTING_PLUS },
	{ FUSE_CREATE, REPLY_CREATE },
	{ OPCODE_TMPFILE, REPLY_CREATE },
	{ FUSE_IOCTL, REPLY_IOCTL },
	{ OPCODE_STATX, REPLY_STATX },
	{ FUSE_FORGET, REPLY_NONE },
	{ FUSE_BATCH_FORGET, REPLY_NONE },
	{ FUSE_INTERRUPT, REPLY_NONE },
};

static enum reply reply_to(unsigned int opcode)
{
	for (size_t i = 0; i < sizeof(suitable) / sizeof(*suitable); i++) {
		if (suitable[i].opcode == opcode)
			return suitable[i].reply;
	}
	return REPLY_BARE;
}

long fuse_answer(int device, void *buffer, size_t size, struct fuse_out_header *const *replies)
{
	const struct fuse_in_header *request = buffer;
	struct fuse_out_header *reply, bare = { .len = sizeof(bare) };
	enum reply kind;
	long length;

	if (!replies || size < FUSE_MIN_READ_BUFFER)
		return fail_with(EINVAL);
	length = read(device, buffer, size);
	if (length < (long)sizeof(*request))
		return length < 0 ? -1 : fail_with(EINVAL);
	kind = reply_to(request->opcode);
	if (kind == REPLY_NONE)
		return 0;
	if (kind == REPLY_BARE && replies[REPLY_INIT])
		bare.error = replies[REPLY_INIT]->error;
	reply = kind == REPLY_BARE ? &bare : replies[kind];
	if (!reply)
		return fail_with(EINVAL);
	reply->unique = request->unique;
	return write(device, reply, reply->len) < 0 ? -1 : 0;
}
