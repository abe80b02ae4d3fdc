/* Ascon-128 (version 1.2), a byte at a time. For benchmarks, not for secrets. */
#include <stdint.h>

#include "api.h"
#include "crypto_aead.h"

enum { RATE = 8, KEY_AT_END = 24 };

static uint64_t rotate(uint64_t lane, int count) { return lane >> count | lane << (64 - count); }

static void permute(uint64_t x[5], int rounds) {
    for (int round = 12 - rounds; round < 12; round++) {
        uint64_t c = x[2] ^ (uint64_t)((15 - round) << 4 | round);
        uint64_t a0 = x[0] ^ x[4], a1 = x[1], a2 = c ^ x[1], a3 = x[3], a4 = x[4] ^ x[3];
        uint64_t b0 = a0 ^ (~a1 & a2), b1 = a1 ^ (~a2 & a3), b2 = a2 ^ (~a3 & a4);
        uint64_t b3 = a3 ^ (~a4 & a0), b4 = a4 ^ (~a0 & a1);
        uint64_t y0 = b0 ^ b4, y1 = b1 ^ b0, y2 = ~b2, y3 = b3 ^ b2, y4 = b4;
        x[0] = y0 ^ rotate(y0, 19) ^ rotate(y0, 28);
        x[1] = y1 ^ rotate(y1, 61) ^ rotate(y1, 39);
        x[2] = y2 ^ rotate(y2, 1) ^ rotate(y2, 6);
        x[3] = y3 ^ rotate(y3, 10) ^ rotate(y3, 17);
        x[4] = y4 ^ rotate(y4, 7) ^ rotate(y4, 41);
    }
}

void ascon_p6(uint64_t x[5]) { permute(x, 6); }

static uint8_t byte_of(const uint64_t x[5], unsigned at) { return x[at / 8] >> (56 - at % 8 * 8); }

static void add_byte(uint64_t x[5], unsigned at, uint8_t value) {
    x[at / 8] ^= (uint64_t)value << (56 - at % 8 * 8);
}

static void add_block(uint64_t x[5], unsigned at, const uint8_t block[16]) {
    for (unsigned i = 0; i < 16; i++)
        add_byte(x, at + i, block[i]);
}

/* Absorbs the plaintext, whichever side it is on. With no `out`, that is associated data. */
static void duplex(uint64_t x[5], uint8_t *out, const uint8_t *in, unsigned long long length,
                   int decrypting) {
    unsigned at = 0;
    while (length--) {
        uint8_t given = *in++, other = given ^ byte_of(x, at);
        add_byte(x, at, decrypting ? other : given);
        if (out)
            *out++ = other;
        if (++at == RATE) {
            ascon_p6(x);
            at = 0;
        }
    }
    add_byte(x, at, 0x80);
}

static void run(uint8_t tag[CRYPTO_ABYTES], uint8_t *out, const uint8_t *in,
                unsigned long long length, const uint8_t *ad, unsigned long long ad_length,
                const uint8_t *nonce, const uint8_t *key, int decrypting) {
    uint64_t x[5] = {0x80400c0600000000};
    add_block(x, RATE, key);
    add_block(x, KEY_AT_END, nonce);
    permute(x, 12);
    add_block(x, KEY_AT_END, key);
    if (ad_length) {
        duplex(x, 0, ad, ad_length, 0);
        ascon_p6(x);
    }
    x[4] ^= 1;
    duplex(x, out, in, length, decrypting);
    add_block(x, RATE, key);
    permute(x, 12);
    add_block(x, KEY_AT_END, key);
    for (unsigned i = 0; i < CRYPTO_ABYTES; i++)
        tag[i] = byte_of(x, KEY_AT_END + i);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    *clen = mlen + CRYPTO_ABYTES;
    run(c + mlen, c, m, mlen, ad, adlen, npub, k, 0);
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    uint8_t tag[CRYPTO_ABYTES], difference = 0;
    if (clen < CRYPTO_ABYTES)
        return -1;
    *mlen = clen - CRYPTO_ABYTES;
    run(tag, m, c, *mlen, ad, adlen, npub, k, 1);
    for (unsigned i = 0; i < CRYPTO_ABYTES; i++)
        difference |= tag[i] ^ c[*mlen + i];
    return difference ? -1 : 0;
}
