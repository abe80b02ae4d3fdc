/* One of Ascon's five 64-bit lanes, in the two words that suit the CPU.
 *
 * Each form gives `lane_of` and `bits_of`, ROUND_CONSTANT, and DIFFUSE: the linear layer of lane
 * `index`, which adds the lane's rotations by `first` and `second` to it. */
#ifndef LANE_H
#define LANE_H
#include <stdint.h>

typedef struct {
    uint32_t a, b;
} Lane;

#define INLINE static inline __attribute__((always_inline))

#if defined(XBENCH_EXTENSION)
#include "ascon_ise.h"
#include "lane_halves.h"
#elif defined(__riscv_zbkb) || defined(__arm__)
#include "lane_interleaved.h"
#else
#include "lane_halves.h"
#endif

INLINE Lane sum(Lane x, Lane y) { return (Lane){x.a ^ y.a, x.b ^ y.b}; }

void ascon_p6(Lane state[5]);
void ascon_p12(Lane state[5]);
#endif
