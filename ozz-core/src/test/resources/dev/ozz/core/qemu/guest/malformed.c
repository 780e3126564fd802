/* Hypercalls with exactly one fault each, so that each check is needed. */
#include "calls.h"

#define ROUNDS 20000
#define SITE 7
#define CALL_ADDRESS (SCRATCH + PLAN_COPY_SIZE)
#define CALL ((volatile struct ozz_hypercall *)CALL_ADDRESS)
#define PLAN_SIZE (sizeof(struct ozz_plan) + sizeof(struct ozz_point) + sizeof(struct ozz_request))
#define PICK(array) array[random() % (sizeof(array) / sizeof(array[0]))]

static uint32_t seed = 20240917;

static uint32_t random(void)
{
	seed ^= seed << 13;
	seed ^= seed >> 17;
	seed ^= seed << 5;
	return seed;
}

/* Favours the edge, and values that look small once truncated or multiplied. */
static ozz_word at_least(ozz_word limit)
{
	const ozz_word values[] = {
		limit,
		limit + random() % 64,
		1ull << 32,
		(1ull << (32 + random() % 32)) + random() % 2,
		~0ull - random() % 128,
		(ozz_word)(random() | 1) << 32 | random(),
	};

	return PICK(values);
}

/* An address from which @size bytes are not all RAM. */
static uint32_t outside_ram(uint32_t size)
{
	const uint32_t values[] = {
		RAM_SIZE - 1 - random() % (size - 1),
		RAM_SIZE + random() % 0xe0000000,
		0xf0000 - 1 - random() % (size - 1),
		0xf0000 + random() % 0x10000,
		0xfec00000,
		0xfee00000,
		0xffffffff - random() % 0x10000,
	};

	return PICK(values);
}

static void write_plan(ozz_word occurrence)
{
	*PLAN = (struct ozz_plan){ 0, 1, 1 };
	PLAN_POINTS[0] = (struct ozz_point){ 0, SITE, occurrence, OZZ_WHEN_AFTER, 0 };
	PLAN_REQUESTS[0] = (struct ozz_request){ 0, SITE, 1, 0, 0 };
}

static int32_t load_bad_plan(void)
{
	const struct {
		ozz_word *field, value;
	} faults[] = {
		{ &PLAN->first_thread, at_least(OZZ_THREADS) },
		{ &PLAN->points, at_least(OZZ_MAX_POINTS + 1) },
		{ &PLAN->requests, at_least(OZZ_MAX_REQUESTS + 1) },
		{ &PLAN_POINTS->thread, at_least(OZZ_THREADS) },
		{ &PLAN_POINTS->occurrence, 0 },
		{ &PLAN_POINTS->when, at_least(OZZ_WHEN_AFTER + 1) },
		{ &PLAN_POINTS->cpu, at_least(2) },
		{ &PLAN_REQUESTS->thread, at_least(OZZ_THREADS) },
		{ &PLAN_REQUESTS->action, at_least(OZZ_ACTION_READ_LATE + 1) },
	};
	__auto_type fault = PICK(faults);

	*fault.field = fault.value;
	return load_test();
}

static int32_t load_plan_past_channel_end(void)
{
	uint32_t offset = CHANNEL_SIZE - 1 - random() % (PLAN_SIZE - 1);

	memcpy((void *)(CHANNEL + offset), PLAN, PLAN_SIZE);
	return hypercall(OZZ_HC_LOAD_TEST, offset, PLAN_COPY, PLAN_COPY_SIZE);
}

static int32_t call_with_bad_argument(void)
{
	const ozz_word calls[][4] = {
		{ 0 },
		{ at_least(OZZ_HC_LOG_USER_MEMORY + 1) },
		{ OZZ_HC_LOAD_TEST, at_least(CHANNEL_SIZE), PLAN_COPY, PLAN_SIZE },
		{ OZZ_HC_LOAD_TEST, PLAN_OFFSET, outside_ram(PLAN_SIZE), PLAN_SIZE },
		{ OZZ_HC_LOAD_TEST, PLAN_OFFSET, at_least(RAM_SIZE), PLAN_SIZE },
		{ OZZ_HC_LOAD_TEST, PLAN_OFFSET, PLAN_COPY, random() % PLAN_SIZE },
		{ OZZ_HC_LOAD_TEST, PLAN_OFFSET, PLAN_COPY, at_least(RAM_SIZE) },
		{ OZZ_HC_REACHED, at_least(OZZ_THREADS), SITE, OZZ_WHEN_AFTER },
		{ OZZ_HC_REACHED, 0, SITE, at_least(OZZ_WHEN_AFTER + 1) },
		{ OZZ_HC_RESUME, at_least(2) },
		{ OZZ_HC_CHECKPOINT, 0 },
		{ OZZ_HC_CHECKPOINT, at_least(OZZ_SNAPSHOT_LEVELS) },
		{ OZZ_HC_REWIND, at_least(1) },
		{ OZZ_HC_SKIP_TIME, at_least(OZZ_LONGEST_SKIP_MS + 1) },
		{ OZZ_HC_SKIP_IDLE_TIME, at_least(OZZ_MOST_CYCLES_PER_MS + 1) },
		{ OZZ_HC_LOG_USER_MEMORY, at_least(1 << 30), 1 },
		{ OZZ_HC_LOG_USER_MEMORY, 0, at_least(1 << 30) },
		{ OZZ_HC_SKIP_TIME, 1, at_least(OZZ_MOST_CYCLES_PER_MS + 1) },
	};
	const ozz_word *call = PICK(calls);

	return hypercall(call[0], call[1], call[2], call[3]);
}

static void prepare_call(void)
{
	*CALL = (struct ozz_hypercall){
		OZZ_HYPERCALL_MAGIC, OZZ_HC_REACHED, { 0, SITE, OZZ_WHEN_AFTER }, UNANSWERED
	};
}

/* Leaves a good call where a narrow or split write would point. */
static void write_with_odd_size(void)
{
	memcpy((void *)0x40, (void *)CALL, sizeof(*CALL));
	out8(OZZ_HYPERCALL_PORT + random() % 4, 0x40);
	out16(OZZ_HYPERCALL_PORT + random() % 4, 0x40);
	out32(OZZ_HYPERCALL_PORT + 1 + random() % 3, 0x40);
	out32(OZZ_HYPERCALL_PORT - 2, 0x400000);
	in8(OZZ_HYPERCALL_PORT + random() % 4);
}

static void write_stray_call(void)
{
	uint32_t address = outside_ram(sizeof(*CALL));

	switch (random() % 4) {
	case 0:
		CALL->magic ^= 1ull << random() % 64;
		out32(OZZ_HYPERCALL_PORT, CALL_ADDRESS);
		break;
	case 1:
		out_from_user_mode(CALL_ADDRESS, OZZ_HYPERCALL_PORT);
		break;
	case 2:
		write_with_odd_size();
		break;
	default:
		if (address < RAM_SIZE && address > SCRATCH) {
			memcpy((void *)address, (void *)CALL, RAM_SIZE - address);
		}
		out32(OZZ_HYPERCALL_PORT, address);
	}
}

void malformed(void)
{
	int accepted = 0, answered = 0;

	write_plan(1);
	load_test();
	WORD_AT(PLAN_COPY) = 12345;
	report("checkpoint", checkpoint(0));
	for (int i = 0; i < ROUNDS; i++) {
		write_plan(2);
		accepted += call_with_bad_argument() != OZZ_HYPERCALL_REFUSED;
		accepted += load_plan_past_channel_end() != OZZ_HYPERCALL_REFUSED;
		accepted += load_bad_plan() != OZZ_HYPERCALL_REFUSED;
		prepare_call();
		write_stray_call();
		answered += CALL->result != UNANSWERED;
	}
	report("accepted", accepted);
	report("answered", answered);
	report("buffer", WORD_AT(PLAN_COPY));

	/* The first plan's point is due only if nothing above counted or loaded. */
	prepare_call();
	out32(OZZ_HYPERCALL_PORT, CALL_ADDRESS);
	report("due", CALL->result);
}
