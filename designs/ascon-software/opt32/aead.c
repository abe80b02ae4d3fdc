/* Ascon-128 (version 1.2), a lane at a time. For benchmarks, not for secrets. */
#include <stddef.h>
#include <string.h>

#include "api.h"
#include "crypto_aead.h"
#include "lane.h"

enum { RATE = 8 };
typedef enum { ABSORB, ENCRYPT, DECRYPT } Mode;

/* A CPU with no misaligned access still moves whole words where it can. */
INLINE uint64_t load(const uint8_t *from) {
    uint64_t bits;
    if ((uintptr_t)from % 4)
        memcpy(&bits, from, 8);
    else
        memcpy(&bits, __builtin_assume_aligned(from, 4), 8);
    return __builtin_bswap64(bits);
}

INLINE void store(uint8_t *to, uint64_t bits) {
    bits = __builtin_bswap64(bits);
    if ((uintptr_t)to % 4)
        memcpy(to, &bits, 8);
    else
        memcpy(__builtin_assume_aligned(to, 4), &bits, 8);
}

static __attribute__((noinline)) void add_lane(Lane *x, const uint8_t *from) {
    *x = sum(*x, lane_of(load(from)));
}

static __attribute__((noinline)) void store_lane(uint8_t *to, const Lane *x) {
    store(to, bits_of(*x));
}

INLINE void duplex(Lane x[5], uint8_t *out, const uint8_t *in, size_t length, Mode mode) {
    for (; length >= RATE; length -= RATE, in += RATE) {
        uint64_t given = load(in);
        if (mode == DECRYPT)
            store(out, given ^ bits_of(x[0]));
        x[0] = mode == DECRYPT ? lane_of(given) : sum(x[0], lane_of(given));
        if (mode == ENCRYPT)
            store(out, bits_of(x[0]));
        if (mode != ABSORB)
            out += RATE;
        ascon_p6(x);
    }
    _Alignas(4) uint8_t stream[RATE], plain[RATE] = {0};
    if (mode != ABSORB && length)
        store_lane(stream, x);
    for (size_t i = 0; i < length; i++) {
        plain[i] = mode == DECRYPT ? in[i] ^ stream[i] : in[i];
        if (mode != ABSORB)
            out[i] = mode == DECRYPT ? plain[i] : plain[i] ^ stream[i];
    }
    plain[length] = 0x80;
    add_lane(x, plain);
}

static void begin(Lane x[5], Lane key[2], const uint8_t *k, const uint8_t *nonce,
                  const uint8_t *ad, size_t ad_length) {
    x[0] = lane_of(0x80400c0600000000);
    x[1] = x[2] = x[3] = x[4] = (Lane){0, 0};
    add_lane(x + 1, k);
    add_lane(x + 2, k + 8);
    add_lane(x + 3, nonce);
    add_lane(x + 4, nonce + 8);
    key[0] = x[1];
    key[1] = x[2];
    ascon_p12(x);
    x[3] = sum(x[3], key[0]);
    x[4] = sum(x[4], key[1]);
    if (ad_length) {
        duplex(x, NULL, ad, ad_length, ABSORB);
        ascon_p6(x);
    }
    x[4].a ^= 1;
}

/* Leaves the tag in the last two lanes. */
static void finish(Lane x[5], const Lane key[2]) {
    x[1] = sum(x[1], key[0]);
    x[2] = sum(x[2], key[1]);
    ascon_p12(x);
    x[3] = sum(x[3], key[0]);
    x[4] = sum(x[4], key[1]);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    Lane x[5], key[2];
    *clen = mlen + CRYPTO_ABYTES;
    begin(x, key, k, npub, ad, adlen);
    duplex(x, c, m, mlen, ENCRYPT);
    finish(x, key);
    store_lane(c + mlen, x + 3);
    store_lane(c + mlen + 8, x + 4);
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    Lane x[5], key[2];
    if (clen < CRYPTO_ABYTES)
        return -1;
    size_t length = *mlen = clen - CRYPTO_ABYTES;
    begin(x, key, k, npub, ad, adlen);
    duplex(x, m, c, length, DECRYPT);
    finish(x, key);
    add_lane(x + 3, c + length);
    add_lane(x + 4, c + length + 8);
    return x[3].a | x[3].b | x[4].a | x[4].b ? -1 : 0;
}
