// Quicker slices and concatenations for CXXRTL.
//
// Its own shift a whole vector to take one bit, and copy the whole result for each part of a
// concatenation. Ciphers permute wide states bit by bit, which makes that quadratic, in the
// compiler as well as at run time. These touch only the chunks that hold the bits.
#include <cxxrtl/cxxrtl.h>

namespace cxxrtl {

// ORs Count bits of `from`, starting at From, into `to` at To.
template <size_t To, size_t From, size_t Count, size_t ToBits, size_t FromBits>
CXXRTL_ALWAYS_INLINE void copy_bits(value<ToBits> &to, const value<FromBits> &from) {
    constexpr size_t now = std::min({Count, 32 - To % 32, 32 - From % 32});
    if constexpr (now > 0)
        to.data[To / 32] |= (from.data[From / 32] >> From % 32 & ~0u >> (32 - now)) << To % 32;
    if constexpr (now < Count)
        copy_bits<To + now, From + now, Count - now>(to, from);
}

template <size_t To, size_t Bits, size_t PartBits>
CXXRTL_ALWAYS_INLINE void place(value<Bits> &to, const value<PartBits> &part) {
    copy_bits<To, 0, PartBits>(to, part);
}

template <size_t To, size_t Bits, class Whole, size_t Stop, size_t Start>
CXXRTL_ALWAYS_INLINE void place(value<Bits> &to, const slice_expr<Whole, Stop, Start> &part) {
    copy_bits<To, Start, Stop - Start + 1>(to, static_cast<const value<Whole::bits> &>(part.expr));
}

template <size_t To, size_t Bits, class High, class Low>
CXXRTL_ALWAYS_INLINE void place(value<Bits> &to, const concat_expr<High, Low> &parts) {
    place<To + Low::bits>(to, parts.ms_expr);
    place<To>(to, parts.ls_expr);
}

template <class Self, size_t Bits> struct placed_expr : expr_base<Self> {
    static constexpr size_t bits = Bits;

    CXXRTL_ALWAYS_INLINE value<Bits> val() const {
        value<Bits> result;
        place<0>(result, static_cast<const Self &>(*this));
        return result;
    }
    CXXRTL_ALWAYS_INLINE operator value<Bits>() const { return val(); }
};

#define XBENCH_SLICE(CONST) \
    template <size_t Bits, size_t Stop, size_t Start> \
    struct slice_expr<CONST value<Bits>, Stop, Start> \
        : placed_expr<slice_expr<CONST value<Bits>, Stop, Start>, Stop - Start + 1> { \
        CONST value<Bits> &expr; \
        CXXRTL_ALWAYS_INLINE slice_expr(CONST value<Bits> &expr) : expr(expr) {} \
        CXXRTL_ALWAYS_INLINE void operator=(const value<Stop - Start + 1> &part) { \
            expr = expr.template blit<Stop, Start>(part); \
        } \
    };

#define XBENCH_CHAIN(CONST) \
    template <class First, class Second, class Low> \
    struct concat_expr<CONST concat_expr<First, Second>, Low> \
        : placed_expr<concat_expr<CONST concat_expr<First, Second>, Low>, \
                      First::bits + Second::bits + Low::bits> { \
        using High = CONST concat_expr<First, Second>; \
        High &ms_expr; \
        Low &ls_expr; \
        CXXRTL_ALWAYS_INLINE concat_expr(High &high, Low &low) : ms_expr(high), ls_expr(low) {} \
        CXXRTL_ALWAYS_INLINE void operator=(const value<High::bits + Low::bits> &whole) { \
            ms_expr = whole.template slice<High::bits + Low::bits - 1, Low::bits>().val(); \
            ls_expr = whole.template slice<Low::bits - 1, 0>().val(); \
        } \
    };

XBENCH_SLICE()
XBENCH_SLICE(const)
XBENCH_CHAIN()
XBENCH_CHAIN(const)

}  // namespace cxxrtl
