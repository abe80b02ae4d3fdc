/* The even bits in `a` and the odd bits in `b`, so that a lane turns by two rotations of words. */

#ifdef __riscv_zbkb
INLINE uint32_t unzip(uint32_t word) {
    __asm__("unzip %0, %0" : "+r"(word));
    return word;
}

INLINE uint32_t zip(uint32_t word) {
    __asm__("zip %0, %0" : "+r"(word));
    return word;
}
#else
INLINE uint32_t exchange(uint32_t word, uint32_t mask, int distance) {
    uint32_t differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

INLINE uint32_t unzip(uint32_t word) {
    word = exchange(exchange(word, 0x22222222, 1), 0x0c0c0c0c, 2);
    return exchange(exchange(word, 0x00f000f0, 4), 0x0000ff00, 8);
}

INLINE uint32_t zip(uint32_t word) {
    word = exchange(exchange(word, 0x0000ff00, 8), 0x00f000f0, 4);
    return exchange(exchange(word, 0x0c0c0c0c, 2), 0x22222222, 1);
}
#endif

INLINE Lane lane_of(uint64_t bits) {
    uint32_t low = unzip((uint32_t)bits), high = unzip((uint32_t)(bits >> 32));
    return (Lane){(low & 0xffff) | high << 16, low >> 16 | (high & 0xffff0000)};
}

INLINE uint64_t bits_of(Lane x) {
    return (uint64_t)zip(x.a >> 16 | (x.b & 0xffff0000)) << 32 | zip((x.a & 0xffff) | x.b << 16);
}

INLINE uint32_t turned(uint32_t word, int count) { return word >> count | word << (-count & 31); }

INLINE Lane rotated(Lane x, int count) {
    if (count % 2)
        return (Lane){turned(x.b, count / 2), turned(x.a, (count / 2 + 1) % 32)};
    return (Lane){turned(x.a, count / 2), turned(x.b, count / 2)};
}

/* A constant's high four bits are its low four inverted. */
#define EVEN_BITS(nibble) (((nibble) & 1) | ((nibble) >> 1 & 2))
#define SPREAD(nibble) (EVEN_BITS(nibble) | (3 - EVEN_BITS(nibble)) << 2)
#define ROUND_CONSTANT(round) ((Lane){SPREAD(round), SPREAD((round) >> 1)})

#define DIFFUSE(x, index, first, second) sum(x, sum(rotated(x, first), rotated(x, second)))
