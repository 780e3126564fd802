#include "machine.h"

extern char trampoline[], trampoline_end[], task_state[];
extern char interrupt_entry[], leave_user_entry[];
extern uint64_t gdt[];

volatile uint32_t interrupts[2], interrupted_at[2];

static uint64_t idt[256];
static void (*volatile second_job)(void);

void *memcpy(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		((volatile char *)to)[i] = ((const char *)from)[i];
	}
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		((volatile char *)to)[i] = byte;
	}
	return to;
}

static void print_digits(uint32_t value)
{
	if (value >= 10) {
		print_digits(value / 10);
	}
	out8(0x3f8, '0' + value % 10);
}

void report(const char *name, int32_t value)
{
	while (*name) {
		out8(0x3f8, *name++);
	}
	out8(0x3f8, ' ');
	if (value < 0) {
		out8(0x3f8, '-');
	}
	print_digits(value < 0 ? -(uint32_t)value : (uint32_t)value);
	out8(0x3f8, '\n');
}

void on_interrupt(uint32_t address)
{
	uint32_t cpu = APIC(0x20) >> 24;

	interrupts[cpu]++;
	interrupted_at[cpu] = mix(interrupted_at[cpu], address);
	APIC(0xb0) = 0;
}

static void enable_interrupt_controller(void)
{
	struct __attribute__((packed)) {
		uint16_t limit;
		void *base;
	} pointer = { sizeof(idt) - 1, idt };

	__asm__ volatile("lidt %0" : : "m"(pointer));
	APIC(0xf0) = 0x1ff;
	APIC(0x3e0) = 0xb;
}

static uint64_t gate(const char *entry)
{
	uint64_t address = (uint32_t)entry;

	return (address >> 16 << 48) | 0xee00ull << 32 | KERNEL_CODE << 16 | (address & 0xffff);
}

void set_up_first_cpu(void)
{
	out8(0x21, 0xff);
	out8(0xa1, 0xff);
	idt[INTERRUPT_VECTOR] = gate(interrupt_entry);
	idt[LEAVE_USER_VECTOR] = gate(leave_user_entry);
	gdt[TASK_STATE / 8] = 0x89ull << 40 | (uint64_t)(uint32_t)task_state << 16 | 103;
	__asm__ volatile("ltr %w0" : : "r"(TASK_STATE) : "memory");
	enable_interrupt_controller();
}

void halt_forever(void)
{
	for (;;) {
		__asm__ volatile("cli; hlt");
	}
}

void wait_for_interrupt(void)
{
	__asm__ volatile("sti; hlt; cli" : : : "memory");
}

void second_main(void)
{
	void (*job)(void) = second_job;

	enable_interrupt_controller();
	second_job = NULL;
	job();
	halt_forever();
}

static void send_to_second_cpu(uint32_t command)
{
	APIC(0x310) = 1 << 24;
	APIC(0x300) = command;
}

void start_second_cpu(void (*job)(void))
{
	memcpy((void *)TRAMPOLINE, trampoline, trampoline_end - trampoline);
	second_job = job;
	send_to_second_cpu(0x4500);
	while (second_job) {
		/* A running CPU ignores this, and one still in INIT may lose it. */
		send_to_second_cpu(0x4600 | TRAMPOLINE / PAGE);
		relax();
	}
}

void interrupt_second_cpu(void)
{
	send_to_second_cpu(0x4000 | INTERRUPT_VECTOR);
}

void start_timer(uint32_t nanoseconds, bool periodic)
{
	APIC_TIMER_MODE = INTERRUPT_VECTOR | (uint32_t)periodic << 17;
	APIC_TIMER_COUNT = nanoseconds;
}

void write_function(uint32_t address, uint8_t result)
{
	const uint8_t instructions[] = { 0xb8, result, 0, 0, 0, 0xc3 };

	memcpy((void *)address, instructions, sizeof(instructions));
}
