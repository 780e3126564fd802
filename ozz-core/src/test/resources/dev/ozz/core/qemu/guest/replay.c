/* Two CPUs race under timers, so that any change of timing shows. */
#include "calls.h"

static volatile uint32_t shared, started, finished;

static void race(uint32_t cpu)
{
	start_timer(7001 + 2000 * cpu, true);
	__asm__ volatile("sti");
	for (uint32_t i = 1; i <= 600000; i++) {
		shared = mix(shared, cpu + i);
		if (i > 500000 && shared >> 22 == 0) {
			relax();
		} else if (i > 500000 && shared >> 20 == 5) {
			__asm__ volatile("hlt");
		}
	}
	__asm__ volatile("cli");
}

static void race_second(void)
{
	while (!started) {
		relax();
	}
	race(1);
	finished = true;
}

void replay(void)
{
	uint32_t digest;

	start_second_cpu(race_second);
	checkpoint(0);
	started = true;
	race(0);
	while (!finished) {
		relax();
	}
	digest = mix(mix(shared, interrupted_at[0]), interrupted_at[1]);
	digest = mix(digest, __builtin_ia32_rdtsc());
	out8(0x70, 0);
	report("digest", mix(digest, in8(0x71)));
	if (++ROUND % 4 != 0) {
		rewind_to(0);
	}
}
