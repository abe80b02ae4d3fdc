    .syntax unified
    .thumb
    .global digest
    .type digest, %function
digest:
    .rept 4
    nop
    .endr
    bx lr

    .data
    .word 1, 2, 3
    .bss
    .space 40
