/* By PicoRV32's own table: 3 cycles for ALU, jal and a branch not taken, 5 for a load, a store
 * and a branch taken, 6 for jalr. */
.macro routine name
    .section .text.\name
    .global \name
\name:
.endm

routine straight            /* 25 * 3 + 6 */
    .rept 25
    addi t0, t0, 1
    .endr
    ret

routine looping             /* 3 + 100 * 3 + 99 * 5 + 3 + 6 */
    li t0, 100
1:  addi t0, t0, -1
    bnez t0, 1b
    ret

routine unwritten           /* 3 + 5 + 5 + 3 + 6; 2,000 bytes, of which one word is written */
    addi sp, sp, -2000
    sw s0, 1996(sp)
    lw s0, 1996(sp)
    addi sp, sp, 2000
    ret

routine shifting            /* 3 + 6 with a barrel shifter */
    slli t0, t0, 31
    ret

routine misaligned
    lw t0, 1(a0)
    ret
