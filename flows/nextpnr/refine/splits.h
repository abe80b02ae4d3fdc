// The ways to take a function apart into LUTs of four inputs. They do not depend on timing.
#pragma once
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "truth.h"

// The function with the variables of a set at each of their levels.
struct Cofactors {
    int set = 0, size = 1;
    Truth by_levels[16];

    explicit Cofactors(const Truth &function, int wanted = 0) {
        by_levels[0] = function;
        for (; wanted; wanted &= wanted - 1) add(lowest(wanted), *this);
    }

    // Becomes `fewer` with one more variable, which is above all of its own.
    void add(int variable, const Cofactors &fewer) {
        int half = fewer.size;
        for (int i = 0; i < half; i++) {
            by_levels[half + i] = fewer.by_levels[i].with(variable, true);
            by_levels[i] = fewer.by_levels[i].with(variable, false);
        }
        set = fewer.set | 1 << variable, size = 2 * half;
    }

    // Those that are neither constant nor an earlier one's equal or inverse.
    std::vector<Truth> distinct() const {
        std::vector<Truth> found;
        for (int i = 0; i < size; i++) {
            Truth each = by_levels[i].at(0) ? ~by_levels[i] : by_levels[i];
            if (!(each == Truth()) && std::find(found.begin(), found.end(), each) == found.end())
                found.push_back(each);
        }
        return found;
    }
};

struct Splits {
    // One LUT reads `bound`. The rest then reads that LUT, and of `bound` only `shared`.
    struct First {
        int bound, shared;
    };
    // The last LUT reads `free`, and the function's distinct cofactors by them.
    struct Last {
        int free, below, parts;
    };
    std::vector<First> firsts;
    std::vector<Last> lasts;
    int selects[2] = {};  // the variables that can choose between two LUTs, and two pairs of them

    static const Splits &of(const Truth &function) {
        auto [found, is_new] = known().try_emplace(function);
        if (!is_new) return found->second;
        found->second.scan(Cofactors(function), function.support());
        for (int levels : {1, 2}) found->second.selects[levels - 1] = selects_of(function, levels);
        return found->second;
    }

    // The variables by which it falls into halves that fit 2^(`levels` - 1) LUTs side by side.
    static int selects_of(const Truth &function, int levels) {
        int support = function.support(), found = 0;
        if (count(support) <= 4) return support ? support : 1;
        auto fits = [&](const Truth &half) {
            return levels == 1 ? count(half.support()) <= 4 : selects_of(half, 1);
        };
        for (int set = support; set; set &= set - 1)
            if (fits(function.with(lowest(set), false)) && fits(function.with(lowest(set), true)))
                found |= set & -set;
        return found;
    }

    // No result of `of` may be in use.
    static void forget_if_many() {
        if (known().size() > 100000) known().clear();
    }

  private:
    static std::unordered_map<Truth, Splits, Truth::Hash> &known() {
        static std::unordered_map<Truth, Splits, Truth::Hash> all;
        return all;
    }

    void scan(const Cofactors &fewer, int left) {
        Cofactors more({});
        for (; left; left &= left - 1) {
            more.add(lowest(left), fewer);
            try_first(more);
            if (more.size == 16) continue;
            try_last(more);
            scan(more, left & (left - 1));
        }
    }

    void try_last(const Cofactors &all) {
        std::vector<Truth> parts = all.distinct();
        if (count(all.set) + parts.size() > 4) return;
        int below = 0;
        for (const Truth &part : parts) below |= part.support();
        lasts.push_back({all.set, below, int(parts.size())});
    }

    void try_first(const Cofactors &all) {
        int kinds[16], different = 0;
        for (int i = 0; i < all.size; i++) {
            for (kinds[i] = 0; !(all.by_levels[kinds[i]] == all.by_levels[i]);) kinds[i]++;
            if ((different += kinds[i] == i) > 8) return;
        }
        for (int shared = 0; shared < all.size; shared++) {
            if (count(shared) + 2 > count(all.set) || different > 2 << count(shared)) continue;
            int seen[16] = {};
            bool fits = true;
            for (int i = 0; i < all.size && fits; i++)
                fits = count(seen[i & shared] |= 1 << kinds[i]) <= 2;
            if (fits) firsts.push_back({all.set, Truth::spread(shared, all.set)});
            if (fits && !shared) return;
        }
    }
};
