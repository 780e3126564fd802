/* Code at the addresses of Linux's image, where QEMU takes short cuts. */
#include "calls.h"

#define IMAGE 0x80000000u
#define MODULES 0xa0000000u
#define LARGE_PAGE 0x200000
#define CALLER SCRATCH
#define CALLEE (SCRATCH + PAGE)
#define MODULE_CALLER (SCRATCH + 2 * PAGE)
#define MODULE(n) (SCRATCH + (n) * LARGE_PAGE)
#define BYTE_AT(address) (*(volatile uint8_t *)(address))

static volatile uint64_t top[512] __attribute__((aligned(PAGE)));
static volatile uint64_t upper[512] __attribute__((aligned(PAGE)));
static volatile uint64_t middle[512] __attribute__((aligned(PAGE)));

/* The first GiB shows at 0 and at IMAGE. This file still runs as 32-bit code.
 */
static void enable_long_mode(void)
{
	for (uint32_t i = 0; i < 512; i++) {
		middle[i] = i * LARGE_PAGE | 0x83;
	}
	top[0] = top[511] = (uint32_t)upper | 3;
	upper[0] = upper[510] = (uint32_t)middle | 3;
	__asm__ volatile("wrmsr; mov %3, %%cr3; mov %4, %%cr4; mov %5, %%cr0"
			 :
			 : "c"(0xc0000080), "a"(0x100), "d"(0), "r"(top), "r"(0x20), "r"(0x80000011)
			 : "memory");
}

static void load_module(uint32_t number)
{
	middle[(MODULES - IMAGE) / LARGE_PAGE] = MODULE(number) | 0x83;
	__asm__ volatile("mov %0, %%cr3" : : "r"(top) : "memory");
}

/* Calls @target, and adds the byte at @address + 6 to its result. */
static void write_caller(uint32_t address, uint32_t target)
{
	memcpy((void *)address, "\xe8....\x04\x00\xc3", 8);
	WORD_AT(address + 1) = target - (IMAGE + address + 5);
}

/* Often enough for every jump to be linked. */
static void report_result(const char *name, uint32_t address)
{
	int32_t sum = 0;

	for (int i = 0; i < 4; i++) {
		sum += call_in_long_mode(IMAGE + address);
	}
	report(name, sum / 4);
}

void image(void)
{
	write_caller(CALLER, IMAGE + CALLEE);
	write_caller(MODULE_CALLER, MODULES);
	write_function(CALLEE, 10);
	write_function(MODULE(1), 40);
	write_function(MODULE(2), 80);
	enable_long_mode();
	load_module(1);
	checkpoint(0);

	report_result("image", CALLER);
	BYTE_AT(CALLEE + 1) = 20;
	report_result("image", CALLER);
	BYTE_AT(CALLER + 6) = 5;
	report_result("image", CALLER);

	report_result("module", MODULE_CALLER);
	load_module(2);
	report_result("module", MODULE_CALLER);
	if (ROUND++ == 0) {
		rewind_to(0);
	}
}
