#include "lane.h"

INLINE Lane chi(Lane x, Lane y, Lane z) { return (Lane){x.a ^ (~y.a & z.a), x.b ^ (~y.b & z.b)}; }

INLINE void apply_round(Lane x[5], Lane constant) {
    Lane a0 = sum(x[0], x[4]), a1 = x[1], a2 = sum(sum(x[2], constant), x[1]);
    Lane a3 = x[3], a4 = sum(x[4], x[3]);
    Lane b0 = chi(a0, a1, a2), b1 = chi(a1, a2, a3), b2 = chi(a2, a3, a4);
    Lane b3 = chi(a3, a4, a0), b4 = chi(a4, a0, a1);
    Lane y0 = sum(b0, b4), y1 = sum(b1, b0), y2 = {~b2.a, ~b2.b}, y3 = sum(b3, b2);
    x[0] = DIFFUSE(y0, 0, 19, 28);
    x[1] = DIFFUSE(y1, 1, 61, 39);
    x[2] = DIFFUSE(y2, 2, 1, 6);
    x[3] = DIFFUSE(y3, 3, 10, 17);
    x[4] = DIFFUSE(b4, 4, 7, 41);
}

INLINE void six_rounds(Lane state[5], int first) {
    Lane x[5] = {state[0], state[1], state[2], state[3], state[4]};
#pragma GCC unroll 6
    for (int round = first; round < first + 6; round++)
        apply_round(x, ROUND_CONSTANT(round));
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++)
        state[i] = x[i];
}

__attribute__((noinline)) void ascon_p6(Lane state[5]) { six_rounds(state, 6); }

void ascon_p12(Lane state[5]) {
    six_rounds(state, 0);
    ascon_p6(state);
}
