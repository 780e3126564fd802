/* Entry points of a 32-bit guest that needs no operating system. */
#include "layout.h"

    .section .note.pvh, "a", @note
    .balign 4
    .long 4, 4, 18
    .asciz "Xen"
    .long boot_first

    .macro load_segments
    mov $KERNEL_DATA, %eax
    mov %eax, %ds
    mov %eax, %es
    mov %eax, %ss
    .endm

    .text
    .globl boot_first
boot_first:
    lgdt gdt_pointer
    ljmp $KERNEL_CODE, $1f
1:  load_segments
    mov $first_stack, %esp
    push %ebx
    call first_main

/* Copied to TRAMPOLINE, where the second CPU wakes in real mode. */
    .code16
    .globl trampoline, trampoline_end
trampoline:
    lgdtl %cs:gdt_pointer - trampoline
    mov $1, %eax
    mov %eax, %cr0
    ljmpl $KERNEL_CODE, $boot_second
gdt_pointer:
    .word gdt_end - gdt - 1
    .long gdt
trampoline_end:
    .code32

boot_second:
    load_segments
    mov $second_stack, %esp
    call second_main

    .globl interrupt_entry
interrupt_entry:
    pusha
    push 32(%esp)
    call on_interrupt
    pop %eax
    popa
    iret

/* Writes its argument to the port that follows it, in ring 3 with IOPL 3. */
    .globl out_from_user_mode
out_from_user_mode:
    mov 4(%esp), %ecx
    mov 8(%esp), %edx
    mov %esp, task_state + 4
    push $USER_DATA
    push $0
    push $0x3002
    push $USER_CODE
    push $1f
    iret
1:  mov %ecx, %eax
    out %eax, %dx
    int $LEAVE_USER_VECTOR

    .globl leave_user_entry
leave_user_entry:
    load_segments
    mov task_state + 4, %esp
    ret

    .globl call_in_long_mode
call_in_long_mode:
    mov 4(%esp), %eax
    lcall $LONG_CODE, $1f
    ret
    .code64
1:  cltq
    call *%rax
    lretl
    .code32

    .data
    .balign 8
    .globl gdt, task_state
gdt:
    .quad 0
    .quad 0x00cf9b000000ffff, 0x00cf93000000ffff
    .quad 0x00cffb000000ffff, 0x00cff3000000ffff
    .quad 0
    .quad 0x00af9b000000ffff
gdt_end:
task_state:
    .long 0, 0, KERNEL_DATA
    .skip 92

    .bss
    .skip 16384
first_stack:
    .skip 16384
second_stack:
