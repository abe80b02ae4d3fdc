/* The instructions of rtl/ascon_ise.v. `lane` is a constant from 0 to 4. */

#define ASCON_SIGMA(half, low, high, lane) __extension__({ \
    uint32_t result_; \
    __asm__(".insn r 0x0b, %3, %4, %0, %1, %2" \
            : "=r"(result_) : "r"(low), "r"(high), "i"(half), "i"(lane)); \
    result_; \
})
#define ASCON_SIGMA_LOW(low, high, lane) ASCON_SIGMA(0, low, high, lane)
#define ASCON_SIGMA_HIGH(low, high, lane) ASCON_SIGMA(1, low, high, lane)
