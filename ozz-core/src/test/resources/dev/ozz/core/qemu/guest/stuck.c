/* Wrecks the machine in a new way each time that the host restores it. */
#include "calls.h"

#define PAGES 200

enum {
	SPINNING,
	HALTED,
	SUSPENDED,
	REWINDING,
	WAYS
};

static volatile uint32_t asked, answered;

static void answer_forever(void)
{
	for (;;) {
		answered = asked;
		relax();
	}
}

static uint32_t wreck_memory(void)
{
	uint32_t wrecked_before = 0;

	for (uint32_t page = 0; page < PAGES; page++) {
		wrecked_before += WORD_AT(SCRATCH + page * PAGE) != page;
		WORD_AT(SCRATCH + page * PAGE) = ~page;
	}
	return wrecked_before;
}

void stuck(void)
{
	uint32_t way, wrecked;

	for (uint32_t page = 0; page < PAGES; page++) {
		WORD_AT(SCRATCH + page * PAGE) = page;
	}
	start_second_cpu(answer_forever);
	start_timer(1000000, true);
	checkpoint(0);

	/* The other CPU and the timer must both be alive. */
	asked++;
	while (answered != asked) {
		relax();
	}
	wait_for_interrupt();

	way = ROUND++ % WAYS;
	wrecked = wreck_memory();
	if (way != REWINDING || checkpoint(1) == 0) {
		report("wrecked-pages", wrecked);
	}
	switch (way) {
	case SPINNING:
		__asm__ volatile("jmp .");
		break;
	case HALTED:
		APIC_TIMER_COUNT = 0;
		start_second_cpu(halt_forever);
		break;
	case SUSPENDED:
		suspend();
		break;
	case REWINDING:
		rewind_to(1);
	}
	halt_forever();
}
