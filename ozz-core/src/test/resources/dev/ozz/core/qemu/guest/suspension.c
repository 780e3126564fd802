#include "calls.h"

#define HANDOFFS 2000

static volatile uint32_t turn, steps, out_of_turn, progress;

static void await_turn(uint32_t me)
{
	while (turn != me) {
		suspend();
	}
}

static void alternate(uint32_t me)
{
	for (int i = 0; i < HANDOFFS; i++) {
		await_turn(me);
		out_of_turn += steps++ % 2 != me;
		turn = !me;
		resume(!me);
	}
}

static void alternate_second(void)
{
	alternate(1);
}

void handoff(void)
{
	start_second_cpu(alternate_second);
	alternate(0);
	await_turn(0);
	report("steps", steps);
	report("out-of-turn", out_of_turn);
}

static void sleeper(void)
{
	static struct ozz_hypercall call = { .magic = OZZ_HYPERCALL_MAGIC, .op = OZZ_HC_SUSPEND };

	/* With interrupts on, and a store as the very next instruction. */
	__asm__ volatile("sti; movl $1, %0; out %1, %2; movl $2, %0"
			 : "=m"(progress)
			 : "a"(&call), "d"((uint16_t)OZZ_HYPERCALL_PORT)
			 : "memory");
}

static void report_second_cpu(void)
{
	let_time_pass();
	report("progress", progress);
	report("interrupts", interrupts[1]);
}

void suspension(void)
{
	start_second_cpu(sleeper);
	while (!progress) {
		relax();
	}
	let_time_pass();
	interrupt_second_cpu();
	report_second_cpu();
	report("last-cpu", suspend());

	resume(0);
	resume(0);
	report("with-permit", suspend());
	report("with-permit", suspend());
	resume(0);
	load_test();
	report("after-load", suspend());

	checkpoint(0);
	report_second_cpu();
	resume(1);
	while (progress != 2) {
		relax();
	}
	report_second_cpu();
	if (ROUND++ == 0) {
		rewind_to(0);
	}
}
