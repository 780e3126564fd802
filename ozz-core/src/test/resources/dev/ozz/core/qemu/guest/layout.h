/* Addresses and selectors. TestMachine.java passes the same ones to QEMU. */
#pragma once

#define TRAMPOLINE 0x8000
#define SCRATCH 0x1000000
#define CHANNEL 0x8000000
#define CHANNEL_SIZE 0x100000
#define RAM_SIZE 0x10000000
#define PAGE 4096

#define KERNEL_CODE 0x08
#define KERNEL_DATA 0x10
#define USER_CODE 0x1b
#define USER_DATA 0x23
#define TASK_STATE 0x28
#define LONG_CODE 0x30

#define INTERRUPT_VECTOR 0x40
#define LEAVE_USER_VECTOR 0x80
