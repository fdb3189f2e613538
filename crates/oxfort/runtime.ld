/* Joins the run-time library's thousands of sections, which take a linker longer than all else in a small program. */
SECTIONS {
    .text 0 : { *(.text.unlikely.*) *(.text .text.*) }
    .rodata 0 : { *(.rodata .rodata.*) }
    .eh_frame 0 : { KEEP(*(.eh_frame)) }
    .gcc_except_table 0 : { *(.gcc_except_table .gcc_except_table.*) }
    .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
    .data 0 : { *(.data .data.*) }
    .bss 0 : { *(.bss .bss.*) }
}
