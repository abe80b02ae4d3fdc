/* The permutation on interleaved lanes (see ../opt32/lane_interleaved.h), all in registers:
 * the ten words in r2 to r11, the next constants at lr, and r0, r1 and r12 to work in. */
    .syntax unified
    .thumb
    .text

.macro substitute x0, x1, x2, x3, x4
    eor \x0, \x0, \x4
    eor \x4, \x4, \x3
    eor \x2, \x2, \x1
    bic r0, \x0, \x4
    bic r1, \x1, \x0
    bic r12, \x2, \x1
    eor \x0, \x0, r12
    bic r12, \x3, \x2
    eor \x1, \x1, r12
    bic r12, \x4, \x3
    eor \x2, \x2, r12
    eor \x3, \x3, r0
    eor \x4, \x4, r1
    eor \x1, \x1, \x0
    eor \x0, \x0, \x4
    eor \x3, \x3, \x2
    mvn \x2, \x2
.endm

.macro add_turned to, left, right, count
    .if (\count) % 32
    eor \to, \left, \right, ror #(\count)
    .else
    eor \to, \left, \right
    .endif
.endm

/* to = left + (from rotated by count), on pairs of even and odd bits. */
.macro add_rotated to_a, to_b, left_a, left_b, from_a, from_b, count
    .if (\count) % 2
    add_turned \to_a, \left_a, \from_b, (\count)/2
    add_turned \to_b, \left_b, \from_a, (\count)/2+1
    .else
    add_turned \to_a, \left_a, \from_a, (\count)/2
    add_turned \to_b, \left_b, \from_b, (\count)/2
    .endif
.endm

/* x + (x + x rotated by second - first) rotated by first: four instructions. */
.macro diffuse a, b, first, second
    add_rotated r0, r1, \a, \b, \a, \b, \second-\first
    add_rotated \a, \b, \a, \b, r0, r1, \first
.endm

    .global ascon_p12, ascon_p6
    .type ascon_p12, %function
    .type ascon_p6, %function

ascon_p12:
    adr r1, constants
    b permute
ascon_p6:
    adr r1, constants + 12
permute:
    push {r0, r4-r11, lr}
    mov lr, r1
    ldm r0, {r2-r11}
    ldrb r0, [lr], #1
next_round:
    ldrb r1, [lr], #1
    eor r6, r6, r0
    eor r7, r7, r1
    substitute r2, r4, r6, r8, r10
    substitute r3, r5, r7, r9, r11
    diffuse r2, r3, 19, 28
    diffuse r4, r5, 39, 61
    diffuse r6, r7, 1, 6
    diffuse r8, r9, 10, 17
    diffuse r10, r11, 7, 41
    ldrb r0, [lr], #1
    cmp r0, #0
    bne next_round
    ldr r0, [sp]
    stm r0, {r2-r11}
    pop {r0, r4-r11, pc}

/* The even and the odd bits of each round's constant, then a zero. */
    .balign 4
constants:
    .byte 12, 12, 9, 12, 12, 9, 9, 9, 6, 12, 3, 12
    .byte 6, 9, 3, 9, 12, 6, 9, 6, 12, 3, 9, 3, 0
    .balign 4
