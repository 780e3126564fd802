/* The hardware, as far as the scenarios need it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layout.h"

#define APIC(offset) (*(volatile uint32_t *)(0xfee00000 + (offset)))
#define APIC_TIMER_MODE APIC(0x320)
#define APIC_TIMER_COUNT APIC(0x380)
#define WORD_AT(address) (*(volatile uint32_t *)(address))

extern volatile uint32_t interrupts[2];
/* A digest of where each CPU was interrupted. */
extern volatile uint32_t interrupted_at[2];

static inline void out8(uint16_t port, uint8_t value)
{
	__asm__ volatile("out %0, %1" : : "a"(value), "d"(port) : "memory");
}

static inline void out16(uint16_t port, uint16_t value)
{
	__asm__ volatile("out %0, %1" : : "a"(value), "d"(port) : "memory");
}

static inline void out32(uint16_t port, uint32_t value)
{
	__asm__ volatile("out %0, %1" : : "a"(value), "d"(port) : "memory");
}

static inline uint8_t in8(uint16_t port)
{
	uint8_t value;

	__asm__ volatile("in %1, %0" : "=a"(value) : "d"(port) : "memory");
	return value;
}

static inline void relax(void)
{
	__asm__ volatile("pause" : : : "memory");
}

static inline uint32_t mix(uint32_t digest, uint32_t value)
{
	return (digest ^ value) * 16777619u;
}

void out_from_user_mode(uint32_t value, uint32_t port);

/* Writes machine code that returns @result, in 32-bit and 64-bit mode alike. */
void write_function(uint32_t address, uint8_t result);

/* Extends the sign of @address. */
int32_t call_in_long_mode(uint32_t address);

/* Prints the line "name value". */
void report(const char *name, int32_t value);

/* Starts the second CPU on @job with interrupts off. It halts afterwards. */
void start_second_cpu(void (*job)(void));
void interrupt_second_cpu(void);
void start_timer(uint32_t nanoseconds, bool periodic);
void wait_for_interrupt(void);
_Noreturn void halt_forever(void);
void set_up_first_cpu(void);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
