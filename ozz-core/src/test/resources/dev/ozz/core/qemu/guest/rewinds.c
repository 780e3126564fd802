#include "calls.h"

/* Pages on either side of the channel, and at the end of RAM. */
#define A WORD_AT(CHANNEL - 4)
#define B WORD_AT(CHANNEL + CHANNEL_SIZE)
#define C WORD_AT(RAM_SIZE - 4)

static void report_memory(void)
{
	report("memory", A * 100 + B * 10 + C);
}

static void take_upper_levels(void)
{
	report("second-base", checkpoint(0));
	A = B = 2;
	report("upper", checkpoint(1));
	report_memory();
	A = C = 3;
	if (ROUND++ < 2) {
		rewind_to(1);
	}
	report("replaced", checkpoint(1));
	report_memory();
	A = B = C = 4;
	rewind_to(ROUND++ == 3 ? 1 : 0);
}

void levels(void)
{
	report("too-early", rewind_to(0));
	report("too-early", checkpoint(1));
	A = 1;
	report("base", checkpoint(0));
	report_memory();
	report("no-upper", rewind_to(1));
	if (ROUND == 0) {
		take_upper_levels();
	} else if (checkpoint(1) == 0) {
		/* Nothing of the dead level 1 may come back. */
		A = B = C = 5;
		rewind_to(1);
	}
	report_memory();
}

#define IOAPIC(offset) WORD_AT(0xfec00000 + (offset))
#define WINDOW 0x40000000

static uint32_t directory[1024] __attribute__((aligned(PAGE)));
static volatile uint32_t table[1024] __attribute__((aligned(PAGE)));

/* Maps everything to itself, but for one page at WINDOW. */
static void enable_paging(void)
{
	for (uint32_t i = 0; i < 1024; i++) {
		directory[i] = i << 22 | 0x83;
	}
	directory[WINDOW >> 22] = (uint32_t)table | 3;
	__asm__ volatile("mov %0, %%cr3; mov %1, %%cr4; mov %2, %%cr0"
			 :
			 : "r"(directory), "r"(0x10), "r"(0x80000011)
			 : "memory");
}

/* The window shows a function that returns the number of its page. */
static void show_page(uint32_t page)
{
	table[0] = (SCRATCH + page * PAGE) | 3;
	__asm__ volatile("invlpg (%0)" : : "r"(WINDOW) : "memory");
}

static int32_t call_function(uint32_t address)
{
	return ((int32_t (*)(void))address)();
}

void code(void)
{
	for (uint32_t page = 1; page <= 3; page++) {
		write_function(SCRATCH + page * PAGE, page);
	}
	enable_paging();
	show_page(1);
	checkpoint(0);
	for (int change = 0; change < 2; change++) {
		report("mapped-data", WORD_AT(WINDOW + 1));
		report("mapped-code", call_function(WINDOW));
		report("written-code", call_function(SCRATCH + 3 * PAGE));
		if (change == 0 && ROUND % 2 == 0) {
			show_page(2);
		} else if (change == 0) {
			write_function(SCRATCH + 3 * PAGE, 4);
		}
	}
	if (ROUND++ < 2) {
		rewind_to(0);
	}
}

static void set_registers(uint8_t value)
{
	out8(0x3ff, value);
	out8(0x21, value);
	out8(0x70, 0x40);
	out8(0x71, value);
	/* The mode of the PIT's third counter. */
	out8(0x43, 0xb0 | value << 1);
	IOAPIC(0) = 0x20;
	IOAPIC(0x10) = 0x10000 | value;
	APIC(0x80) = value;
	__asm__ volatile("mov %0, %%cr2" : : "r"((uint32_t)value));
	/* A breakpoint that is never reached. */
	__asm__ volatile("mov %0, %%dr0; mov %1, %%dr7" : : "r"((uint32_t)value), "r"(1));
}

static void report_registers(void)
{
	uint32_t value;

	report("serial", in8(0x3ff));
	report("pic", in8(0x21));
	report("rtc", in8(0x71));
	out8(0x43, 0xe8);
	report("pit", in8(0x42) >> 1 & 7);
	report("ioapic", IOAPIC(0x10) & 0xff);
	report("apic", APIC(0x80));
	__asm__ volatile("mov %%cr2, %0" : "=r"(value));
	report("cr2", value);
	__asm__ volatile("mov %%dr0, %0" : "=r"(value));
	report("dr0", value);
}

void state(void)
{
	set_registers(2);
	checkpoint(0);
	report_registers();
	set_registers(3);
	report_registers();
	if (ROUND++ == 0) {
		rewind_to(0);
	}
}

#define LATE_TSC (*(volatile uint64_t *)(CHANNEL + 8))

void time(void)
{
	start_timer(500000000, false);
	if (checkpoint(0) == 1) {
		report("tsc-went-back", __builtin_ia32_rdtsc() < LATE_TSC);
	}
	__asm__ volatile("sti; nop; cli" : : : "memory");
	report("interrupts", interrupts[0]);
	wait_for_interrupt();
	report("interrupts", interrupts[0]);

	/* Leaves an interrupt pending, and a faster timer running. */
	start_timer(100000, true);
	while (!(APIC(0x200 + INTERRUPT_VECTOR / 32 * 16) & 1)) {
		relax();
	}
	LATE_TSC = __builtin_ia32_rdtsc();
	if (ROUND++ == 0) {
		rewind_to(0);
	}
}

void input(void)
{
	report("checkpoint", checkpoint(0));
	while (!(in8(0x3fd) & 1)) {
		relax();
	}
	if (ROUND++ == 0) {
		/* Gives QEMU time to see that the port is full, and to stop watching its input. */
		let_time_pass();
		for (volatile int i = 0; i < 20000000; i++) {
		}
		rewind_to(0);
	}
	report("received", in8(0x3f8));
}
