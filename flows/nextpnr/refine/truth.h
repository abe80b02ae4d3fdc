// A Boolean function of a few variables, as its table.
#pragma once
#include <array>
#include <cstdint>

struct Truth {
    static constexpr int VARIABLES = 10, WORDS = 1 << (VARIABLES - 6);
    std::array<uint64_t, WORDS> words = {};

    static Truth variable(int index) {
        Truth result;
        for (int i = 0; i < WORDS; i++)
            result.words[i] = index < 6 ? ONES[index] : -uint64_t(i >> (index - 6) & 1);
        return result;
    }

    static Truth choice(const Truth &select, const Truth &low, const Truth &high) {
        Truth result;
        for (int i = 0; i < WORDS; i++)
            result.words[i] = (select.words[i] & high.words[i]) | (~select.words[i] & low.words[i]);
        return result;
    }

    // What a LUT with this table makes of its inputs.
    static Truth lut(int table, const Truth *inputs, int count) {
        if (!count--) return table & 1 ? ~Truth() : Truth();
        return choice(inputs[count], lut(table, inputs, count),
                      lut(table >> (1 << count), inputs, count));
    }

    Truth operator~() const {
        Truth result;
        for (int i = 0; i < WORDS; i++) result.words[i] = ~words[i];
        return result;
    }

    bool operator==(const Truth &other) const {
        for (int i = 0; i < WORDS; i++)
            if (words[i] != other.words[i]) return false;
        return true;
    }

    bool at(int row) const { return words[row >> 6] >> (row & 63) & 1; }

    Truth with(int index, bool level) const {
        Truth result;
        if (index >= 6) {
            int bit = 1 << (index - 6), wanted = level ? bit : 0;
            for (int i = 0; i < WORDS; i++) result.words[i] = words[(i & ~bit) | wanted];
            return result;
        }
        int width = 1 << index, down = level ? width : 0;
        for (int i = 0; i < WORDS; i++) {
            uint64_t kept = words[i] >> down & ~ONES[index];
            result.words[i] = kept | kept << width;
        }
        return result;
    }

    // A bit for each variable that it depends on.
    int support() const {
        int found = 0;
        for (int index = 0; index < VARIABLES; index++) {
            uint64_t difference = 0;
            for (int i = 0; i < WORDS; i++)
                difference |= index < 6 ? (words[i] ^ words[i] << (1 << index)) & ONES[index]
                                        : words[i] ^ words[i ^ 1 << (index - 6)];
            found |= (difference != 0) << index;
        }
        return found;
    }

    // As a LUT's table, whose inputs are the variables of `set` in their order.
    int table(int set) const {
        int result = 0;
        for (int row = 0; row < 16; row++) result |= at(spread(row, set)) << row;
        return result;
    }

    // The low bits of `bits`, moved to those of `set`.
    static int spread(int bits, int set) {
        int result = 0;
        for (; set; set &= set - 1, bits >>= 1) result |= bits & 1 ? set & -set : 0;
        return result;
    }

    struct Hash {
        size_t operator()(const Truth &truth) const {
            uint64_t sum = 0;
            for (uint64_t word : truth.words) sum = (sum ^ sum >> 29 ^ word) * 0x9e3779b97f4a7c15u;
            return sum ^ sum >> 32;
        }
    };

  private:
    static constexpr uint64_t ONES[6] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                         0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                         0xffff0000ffff0000, 0xffffffff00000000};
};

inline int count(int set) {
    int found = 0;
    for (; set; set &= set - 1) found++;
    return found;
}
inline int lowest(int set) { return __builtin_ctz(set); }
