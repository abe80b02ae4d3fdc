/* The low half in `a` and the high half in `b`: for a CPU that cannot rotate, or need not. */

INLINE Lane lane_of(uint64_t bits) { return (Lane){(uint32_t)bits, (uint32_t)(bits >> 32)}; }
INLINE uint64_t bits_of(Lane x) { return (uint64_t)x.b << 32 | x.a; }

#define ROUND_CONSTANT(round) ((Lane){(15 - (round)) << 4 | (round), 0})

#ifdef XBENCH_EXTENSION
#define DIFFUSE(x, index, first, second) \
    ((Lane){ASCON_SIGMA_LOW((x).a, (x).b, index), ASCON_SIGMA_HIGH((x).a, (x).b, index)})
#else
INLINE Lane rotated(Lane x, int count) {
    return lane_of(bits_of(x) >> count | bits_of(x) << (64 - count));
}
#define DIFFUSE(x, index, first, second) sum(x, sum(rotated(x, first), rotated(x, second)))
#endif
