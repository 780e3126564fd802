ENTRY(boot_first)
SECTIONS
{
    . = 0x100000;
    .note : { *(.note.pvh) }
    .text : { *(.text*) *(.rodata*) }
    . = ALIGN(4096);
    .data : { *(.data*) *(.bss*) }
}
