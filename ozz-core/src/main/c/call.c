// SPDX-License-Identifier: Apache-2.0
#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "call.h"
#include "control.h"
#include "pseudo.h"
#include "recorder.h"

struct ozz_slot slots[OZZ_MAX_SLOTS];

static _Thread_local sigjmp_buf *recovery;

/* Runs @statement, and goes on after it if it faults. */
#define IGNORING_FAULTS(statement)       \
	do {                             \
		sigjmp_buf here;         \
		recovery = &here;        \
		if (!sigsetjmp(here, 0)) \
			statement;       \
		recovery = NULL;         \
	} while (0)

void recover_from_fault(int signal)
{
	if (recovery)
		siglongjmp(*recovery, 1);
	_exit(signal);
}

static ozz_word evaluate(const struct ozz_operand *operand)
{
	ozz_word value;

	if (operand->slot == (ozz_word)OZZ_NONE || !slots[operand->slot].filled)
		return operand->value;
	value = slots[operand->slot].value;
	return (operand->divisor ? value / operand->divisor : value) + operand->addend;
}

static ozz_word swap_bytes(ozz_word value, ozz_word size)
{
	return __builtin_bswap64(value) >> (64 - 8 * size);
}

static void write_integer(const struct ozz_write *write, const struct ozz_scalar *scalar)
{
	bool big_endian = write->kind == OZZ_WRITE_BIG_ENDIAN;
	ozz_word value = evaluate(&scalar->operand);

	if (scalar->bit_length) {
		ozz_word bits = ~0ULL >> (64 - scalar->bit_length) << scalar->bit_offset;
		ozz_word unit = 0;

		memcpy(&unit, (void *)write->address, write->size);
		if (big_endian)
			unit = swap_bytes(unit, write->size);
		value = (unit & ~bits) | (value << scalar->bit_offset & bits);
	}
	if (big_endian)
		value = swap_bytes(value, write->size);
	memcpy((void *)write->address, &value, write->size);
}

static void write_text(const struct ozz_write *write, const struct ozz_scalar *scalar)
{
	ozz_word value = evaluate(&scalar->operand);
	char text[24];
	int length = write->kind == OZZ_WRITE_DECIMAL ? sprintf(text, "%020llu", value) :
		     write->kind == OZZ_WRITE_HEX     ? sprintf(text, "0x%016llx", value) :
							sprintf(text, "%023llo", value);

	memcpy((void *)write->address, text, length);
}

static void write_checksum(const struct ozz_write *write, const struct ozz_chunk *chunks)
{
	unsigned short result = 0;
	ozz_word sum = 0, position = 0;

	/* The field lies among the bytes that it covers. */
	memcpy((void *)write->address, &result, sizeof(result));
	for (const struct ozz_chunk *chunk = chunks; chunk < chunks + write->size; chunk++) {
		const unsigned char *bytes =
			chunk->in_memory ? (void *)chunk->value : (void *)&chunk->value;

		for (ozz_word i = 0; i < chunk->size; i++)
			sum += bytes[i] << (position++ % 2 * 8);
	}
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	result = ~sum;
	memcpy((void *)write->address, &result, sizeof(result));
}

static void apply(const struct ozz_write *write)
{
	const void *payload = write + 1;

	if (write->kind == OZZ_WRITE_BYTES)
		memcpy((void *)write->address, payload, write->size);
	else if (write->kind == OZZ_WRITE_CHECKSUM)
		write_checksum(write, payload);
	else if (write->kind <= OZZ_WRITE_BIG_ENDIAN)
		write_integer(write, payload);
	else
		write_text(write, payload);
}

static const struct ozz_write *next_write(const struct ozz_write *write)
{
	const char *payload = (const char *)(write + 1);

	if (write->kind == OZZ_WRITE_BYTES)
		return (const void *)(payload + (write->size + 7) / 8 * 8);
	if (write->kind == OZZ_WRITE_CHECKSUM)
		return (const void *)(payload + write->size * sizeof(struct ozz_chunk));
	return (const void *)(payload + sizeof(struct ozz_scalar));
}

static const struct ozz_operand *arguments_of(const struct ozz_call *call)
{
	return (const void *)(call + 1);
}

static const struct ozz_read *reads_of(const struct ozz_call *call)
{
	return (const void *)(arguments_of(call) + call->arguments);
}

void write_arguments(const struct ozz_call *call)
{
	const struct ozz_write *write = (const void *)(reads_of(call) + call->reads);

	for (ozz_word i = 0; i < call->writes; i++, write = next_write(write))
		IGNORING_FAULTS(apply(write));
}

static void read_result(const struct ozz_read *read)
{
	ozz_word value = 0;

	memcpy(&value, (void *)read->address, read->size);
	slots[read->slot] = (struct ozz_slot){ true, value };
}

static long invoke(const struct ozz_call *call, const ozz_word *a)
{
	volatile long value = -1;

	if (call->number != (ozz_word)OZZ_NONE)
		return syscall(call->number, a[0], a[1], a[2], a[3], a[4], a[5]);
	errno = EFAULT;
	IGNORING_FAULTS(value = pseudo_call(call->pseudo, a));
	return value;
}

static bool is_pseudo(const struct ozz_call *call, enum ozz_pseudo_call which)
{
	return call->number == (ozz_word)OZZ_NONE && call->pseudo == which;
}

bool make_call(const struct ozz_call *call, ozz_word index, enum ozz_role role)
{
	bool routine = is_pseudo(call, OZZ_PSEUDO_OZZ_ROUTINE);
	ozz_word arguments[OZZ_MAX_ARGUMENTS] = { 0 };
	long value;
	int error = 0;

	for (ozz_word i = 0; i < call->arguments; i++)
		arguments[i] = evaluate(&arguments_of(call)[i]);
	/* As a call, it would count as blocked at its first wait. */
	if (is_pseudo(call, OZZ_PSEUDO_OZZ_RECORD)) {
		record_program((struct image){ (void *)arguments[0], arguments[1] }, arguments[2],
			       arguments[3], arguments[4]);
		return true;
	}

	value = control(OZZ_CONTROL_BEGIN_CALL, index, role, routine ? (ozz_word)arguments : 0);
	for (ozz_word run = 0; !routine && run <= call->reruns; run++) {
		value = invoke(call, arguments);
		error = value == -1 ? errno : 0;
	}

	/* Before the call ends, since the next may start at once on another thread. */
	if (!error && call->result_slot != (ozz_word)OZZ_NONE)
		slots[call->result_slot] = (struct ozz_slot){ true, value };
	for (ozz_word i = 0; !error && i < call->reads; i++)
		IGNORING_FAULTS(read_result(&reads_of(call)[i]));
	return control(OZZ_CONTROL_END_CALL, index, value, error) == 1;
}
