/* Repeatable, and so of no use for secrets. The stream does not depend on how it is cut up. */
#include <stddef.h>

#include "port.h"

#undef randombytes

static uint32_t state[4], word, bytes_left;

void xbench_seed(const uint32_t words[4]) {
    for (int i = 0; i < 4; i++)
        state[i] = words[i];
    bytes_left = 0;
}

__attribute__((weak)) int randombytes(uint8_t *out, size_t length) {
    while (length--) {
        if (!bytes_left) {
            uint32_t mixed = state[0] ^ state[0] << 11;
            state[0] = state[1];
            state[1] = state[2];
            state[2] = state[3];
            state[3] ^= state[3] >> 19 ^ mixed ^ mixed >> 8;
            word = state[3] + state[1];
            bytes_left = 4;
        }
        *out++ = (uint8_t)word;
        word >>= 8;
        bytes_left--;
    }
    return 0;
}

int PQCLEAN_randombytes(uint8_t *out, size_t length) __attribute__((weak, alias("randombytes")));

/* In SUPERCOP and NIST's rng.h the length has 64 bits, and so travels in other registers. */
int xbench_randombytes(uint8_t *out, unsigned long long length) {
    return randombytes(out, (size_t)length);
}
