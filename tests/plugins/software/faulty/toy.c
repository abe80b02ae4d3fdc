/* No cipher at all, with one fault for each macro. Most arise on the CPU alone. */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "crypto_aead.h"

#if defined(__arm__) || defined(__riscv)
#define FAULT(name) (fault == name)
#else
#define FAULT(name) (EVERYWHERE && fault == name)
#endif
#ifndef EVERYWHERE
#define EVERYWHERE 0
#endif

enum { NONE, OVERRUN, UNDERRUN, CHANGED_INPUT, WRONG_BYTE, UNWRITTEN, ENDLESS, ILLEGAL, NULL_POINTER,
       DEEP_STACK, SHORT_TAG, EXITS, WRONG_LENGTH, HUNGRY, OVERREAD, ASSERTS, NO_KEY, SHORT_REACH };
static const int fault = KIND;

static uint32_t mix(uint32_t sum, const unsigned char *bytes, size_t length) {
    while (length--)
        sum = (sum << 5 | sum >> 27) + *bytes++;
    return sum;
}

static uint32_t tag_of(const unsigned char *c, size_t length, const unsigned char *ad,
                       size_t ad_length, const unsigned char *npub, const unsigned char *k) {
    if (FAULT(SHORT_REACH) && length > 255)
        length = 255;
    return mix(mix(mix(mix(1, k, FAULT(NO_KEY) ? 0 : 4), npub, 2 + FAULT(OVERREAD)), ad, ad_length), c, length);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    for (size_t i = 0; i < mlen; i++)
        c[i] = m[i] ^ k[0];
    uint32_t tag = tag_of(c, mlen, ad, adlen, npub, k);
    memcpy(c + mlen, &tag, FAULT(UNWRITTEN) ? 3 : 4);
    *clen = mlen + 4 + FAULT(WRONG_LENGTH);
    if (mlen != 17)
        return 0;
    if (FAULT(OVERRUN))
        c[mlen + 4] = 0;
    if (FAULT(UNDERRUN))
        c[-3] = 0;
    if (FAULT(CHANGED_INPUT))
        ((unsigned char *)k)[1] ^= 1;
    if (FAULT(WRONG_BYTE))
        c[5] ^= 0x10;
    while (FAULT(ENDLESS))
        __asm__ volatile("");
    if (FAULT(NULL_POINTER))
        *(volatile char *)(uintptr_t)(mlen - 1) = 1;
    assert(!FAULT(ASSERTS));
    if (FAULT(EXITS))
        exit(0);
    if (FAULT(HUNGRY))
        __asm__ volatile("" : : "r"(malloc(1 << 21)));
    if (FAULT(DEEP_STACK)) {
        char huge[mlen << 16];
        __asm__ volatile("" : : "r"(huge) : "memory");
    }
#if defined(__arm__)
    if (FAULT(ILLEGAL)) /* vmaxnm.f32, which came with ARMv8-M */
        __asm__ volatile(".inst.w 0xfe800a00");
#elif defined(__riscv)
    if (FAULT(ILLEGAL)) /* andn, which needs Zbkb */
        __asm__ volatile(".word 0x40007033");
#endif
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    size_t length = *mlen = clen - 4;
    uint32_t tag = tag_of(c, length, ad, adlen, npub, k);
    for (size_t i = 0; i < length; i++)
        m[i] = c[i] ^ k[0];
    return memcmp(&tag, c + length, FAULT(SHORT_TAG) ? 3 : 4) ? -1 : 0;
}
