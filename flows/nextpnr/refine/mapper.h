// Builds a small function from LUTs and their multiplexers, so that its late inputs pass few.
#pragma once
#include "arrivals.h"
#include "splits.h"

class Mapper {
  public:
    // The first are the function's variables, and stand for nets.
    struct Gate {
        Cell::Kind kind;
        int inputs[4], count, table;
        float ready;  // at its output; a variable's has come here, but for the last hop
    };
    struct Choice {
        int gate = -1, luts = 0;
    };
    std::vector<Gate> gates;

    explicit Mapper(const Arrivals &timing) : timing(timing), delays(timing.delays) {}

    // A LUT is worth `lut_ps`. No gate is returned if `most_luts` are too few.
    Choice map(const Truth &function, const std::vector<float> &ready, float lut_ps,
               int most_luts) {
        Signals signals = {};
        Splits::forget_if_many();
        gates.clear(), price = lut_ps;
        for (float time : ready) {
            signals[gates.size()] = gates.size();
            gates.push_back({Cell::OTHER, {}, 0, 0, time});
        }
        return best(function, signals, most_luts, BREADTH);
    }

  private:
    using Signals = std::array<int, Truth::VARIABLES>;
    static constexpr int BREADTH = 3;  // how many splits of each sort it tries at first
    const Arrivals &timing;
    const GateDelays &delays;
    float price;

    float cost(Choice choice) const { return gates[choice.gate].ready + price * choice.luts; }

    void keep_better(Choice &kept, Choice other) const {
        if (other.gate >= 0 && (kept.gate < 0 || cost(other) < cost(kept))) kept = other;
    }

    int add_lut(int table, const int *inputs, int size) {
        Gate gate = {Cell::LUT, {}, size, table, 0};
        float times[4];
        for (int i = 0; i < size; i++)
            times[i] = gates[gate.inputs[i] = inputs[i]].ready + delays.hop;
        gate.ready = timing.latest_on_pins(times, size) + delays.lut;
        gates.push_back(gate);
        return gates.size() - 1;
    }

    int add_lut(int table, int set, const Signals &signals) {
        int inputs[4], size = 0;
        for (; set; set &= set - 1) inputs[size++] = signals[lowest(set)];
        return add_lut(table, inputs, size);
    }

    float latest(int set, const Signals &signals) const {
        float time = 0;
        for (; set; set &= set - 1) time = timing.later(time, gates[signals[lowest(set)]].ready);
        return time;
    }

    Choice best(const Truth &function, const Signals &signals, int most, int breadth) {
        int support = function.support();
        if (count(support) <= 4)
            return most < 1 ? Choice()
                            : Choice{add_lut(function.table(support), support, signals), 1};
        if (most < 2) return {};
        const Splits &splits = Splits::of(function);
        Choice found = wide(function, signals, 1, splits.selects[0]);
        if (most >= 4 && found.gate < 0) found = wide(function, signals, 2, splits.selects[1]);
        int narrower = std::max(1, breadth - 1);
        auto first_key = [&](const Splits::First &split) {
            int left = count(support) - count(split.bound ^ split.shared) + 1;
            return latest(split.bound, signals) + (price + delays.lut) * std::max(left, 4) / 2;
        };
        for (const Splits::First &split : likeliest(splits.firsts, first_key, breadth))
            keep_better(found, by_first(function, signals, split, most, narrower));
        auto last_key = [&](const Splits::Last &split) {
            return latest(split.below, signals) + price * split.parts +
                   (price + delays.lut) * count(split.below) / 2;
        };
        for (const Splits::Last &split : likeliest(splits.lasts, last_key, narrower))
            keep_better(found, by_last(function, signals, split.free, most, narrower));
        return found;
    }

    template <class Split, class Key>
    static std::vector<Split> likeliest(const std::vector<Split> &all, Key key, size_t wanted) {
        std::vector<std::pair<float, int>> ranked;
        for (const Split &each : all) ranked.push_back({key(each), ranked.size()});
        std::sort(ranked.begin(), ranked.end());
        std::vector<Split> found;
        for (size_t i = 0; i < std::min(wanted, all.size()); i++)
            found.push_back(all[ranked[i].second]);
        return found;
    }

    Choice by_first(const Truth &function, Signals signals, Splits::First split, int most,
                    int breadth) {
        Cofactors all(function, split.bound);
        int place = lowest(split.bound ^ split.shared), table = 0, shared = 0;
        for (int bit = 1; bit < all.size; bit *= 2)
            if (Truth::spread(bit, split.bound) & split.shared) shared |= bit;
        Truth rest;
        for (int levels = 0; levels < all.size; levels++) {
            bool differs = !(all.by_levels[levels] == all.by_levels[levels & shared]);
            table |= differs << levels;
            Truth where = differs ? Truth::variable(place) : ~Truth::variable(place);
            for (int set = split.shared; set; set &= set - 1) {
                Truth variable = Truth::variable(lowest(set));
                bool level = Truth::spread(levels, split.bound) & set & -set;
                where = Truth::choice(level ? variable : ~variable, {}, where);
            }
            rest = Truth::choice(where, rest, all.by_levels[levels]);
        }
        for (int rows = all.size; rows < 16; rows *= 2) table |= table << rows;
        signals[place] = add_lut(table, split.bound, signals);
        Choice above = best(rest, signals, most - 1, breadth);
        return {above.gate, above.luts + 1};
    }

    Choice by_last(const Truth &function, const Signals &signals, int free, int most, int breadth) {
        Cofactors all(function, free);
        std::vector<Truth> parts = all.distinct();
        int inputs[4], size = 0, luts = 1, table = 0;
        for (int set = free; set; set &= set - 1) inputs[size++] = signals[lowest(set)];
        for (const Truth &part : parts) {
            int support = part.support();
            Choice below = count(support) == 1 ? Choice{signals[lowest(support)], 0}
                                               : best(part, signals, most - luts, breadth);
            if (below.gate < 0) return {};
            inputs[size++] = below.gate, luts += below.luts;
        }
        for (int row = 0; row < 16; row++) {
            const Truth &cofactor = all.by_levels[row % all.size];
            bool inverts = cofactor.at(0);
            size_t part = std::find(parts.begin(), parts.end(), inverts ? ~cofactor : cofactor) -
                          parts.begin();
            table |= ((part < parts.size() && row / all.size >> part & 1) != inverts) << row;
        }
        return {add_lut(table, inputs, size), luts};
    }

    // 2^`levels` LUTs side by side, and the multiplexers that join them.
    Choice wide(const Truth &function, const Signals &signals, int levels, int selects) {
        Choice found;
        for (int set = selects; set; set &= set - 1) {
            auto half = [&](bool level) {
                Truth part = function.with(lowest(set), level);
                return levels == 1 ? best(part, signals, 1, 0)
                                   : wide(part, signals, 1, Splits::selects_of(part, 1));
            };
            Choice low = half(false), high = half(true);
            int select = signals[lowest(set)];
            float data = timing.later(gates[low.gate].ready, gates[high.gate].ready);
            float ready = timing.later(data + (levels == 1 ? delays.mux5 : delays.mux6),
                                       gates[select].ready + delays.hop + delays.select);
            gates.push_back({levels == 1 ? Cell::MUX5 : Cell::MUX6,
                             {select, low.gate, high.gate},
                             3,
                             Cell::MUX_TABLE,
                             ready});
            keep_better(found, {int(gates.size()) - 1, 1 << levels});
        }
        return found;
    }
};
