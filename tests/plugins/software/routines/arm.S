/* Kernels whose instructions and stack can be counted by eye. */
    .syntax unified
    .thumb
.macro routine name
    .section .text.\name
    .global \name
    .type \name, %function
\name:
.endm

routine straight            /* 26 instructions of both widths, in 10 * 2 + 15 * 4 + 2 bytes */
    .rept 10
    adds r1, #1
    .endr
    .rept 15
    eor r2, r2, r1, ror #3
    .endr
    bx lr

routine looping             /* 1 + 100 * 2 + 1 */
    movs r1, #100
1:  subs r1, #1
    bne 1b
    bx lr

routine conditional         /* 8, of which two fail their condition */
    movs r1, #0
    cmp r1, #1
    itte eq
    addeq r1, #1
    addeq r1, #1
    addne r1, #1
    nop
    bx lr

routine pushing             /* 3 instructions; 36 bytes, given back before any branch */
    push {r4-r12}
    pop {r4-r12}
    bx lr

routine unwritten           /* 4 instructions; 4,096 bytes, of which one word is written */
    sub sp, sp, #4096
    str r0, [sp, #4092]
    add sp, sp, #4096
    bx lr

routine misaligned
    adds r0, #2
    ldr r1, [r0]            /* allowed */
    ldrd r2, r3, [r0]
    bx lr

routine calling             /* 4 + 3 + 5 instructions; 8 + 36 bytes */
    push {r4, lr}
    bl pushing
    bl digest
    pop {r4, pc}
