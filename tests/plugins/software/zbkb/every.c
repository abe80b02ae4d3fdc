/* Every instruction of Zbkb on the core, against its definition on the host. */
#include <stdint.h>
#include <string.h>

#ifdef __riscv
#define TWO(name, x, y, plain) ({ uint32_t r; __asm__(name " %0, %1, %2" : "=r"(r) : "r"(x), "r"(y)); r; })
#define ONE(name, x, more, plain) ({ uint32_t r; __asm__(name " %0, %1" more : "=r"(r) : "r"(x)); r; })
#else
#define TWO(name, x, y, plain) (plain)
#define ONE(name, x, more, plain) (plain)

static uint32_t moved(uint32_t x, int (*to)(int)) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit++)
        result |= (x >> bit & 1) << to(bit);
    return result;
}
static int in_byte(int bit) { return bit / 8 * 8 + 7 - bit % 8; }
static int zipped(int bit) { return bit < 16 ? 2 * bit : 2 * (bit - 16) + 1; }
static int unzipped(int bit) { return bit % 2 ? 16 + bit / 2 : bit / 2; }
#endif

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    uint32_t sums[12] = {0}, x, y;
    for (unsigned at = 0; at + 8 <= length; at += 8) {
        memcpy(&x, in + at, 4);
        memcpy(&y, in + at + 4, 4);
        uint32_t results[12] = {
            TWO("ror", x, y, x >> (y & 31) | x << (-y & 31)),
            TWO("rol", x, y, x << (y & 31) | x >> (-y & 31)),
            ONE("rori", x, ", 13", x >> 13 | x << 19),
            TWO("andn", x, y, x & ~y),
            TWO("orn", x, y, x | ~y),
            TWO("xnor", x, y, ~(x ^ y)),
            TWO("pack", x, y, (x & 0xffff) | y << 16),
            TWO("packh", x, y, (x & 0xff) | (y & 0xff) << 8),
            ONE("rev8", x, "", __builtin_bswap32(x)),
            ONE("brev8", x, "", moved(x, in_byte)),
            ONE("zip", x, "", moved(x, zipped)),
            ONE("unzip", x, "", moved(x, unzipped)),
        };
        for (int i = 0; i < 12; i++)
            sums[i] += results[i];
    }
    for (unsigned at = length & ~7u; at < length; at++)
        sums[0] += in[at];
    memcpy(out, sums, sizeof sums);
    return 0;
}
