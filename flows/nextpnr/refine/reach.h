// The least delays across an empty chip. The fabric repeats, so they depend on the offset alone.
#pragma once
#include <algorithm>
#include <map>
#include <queue>

#include "../anneal/problem.h"
#include "wires.h"

enum Output { OUT_F, OUT_OFX, OUT_Q, OUT_BLOCK, OUTPUTS };
// IN_DATA is a flip-flop's: the fast input from its own lane's LUT, or else the lane's M.
enum Input { IN_A, IN_B, IN_C, IN_D, IN_M, IN_CE, IN_LSR, IN_DATA, IN_BLOCK, INPUTS };

// The start of the name of a logic cell's wire.
inline std::string wire_name(Output output, int lane) {
    if (output == OUT_OFX) return std::string(lane % 2 ? "FX" : "F5") + "ABCD"[lane / 2] + "_";
    return (output == OUT_Q ? "Q" : "F") + std::to_string(lane) + "_";
}

inline std::string wire_name(Input input, int lane) {
    static const char *const NAMES[] = {"A", "B", "C", "D", "M", "CE", "LSR", "DI"};
    bool is_shared = input == IN_CE || input == IN_LSR;
    return NAMES[input] + std::to_string(is_shared ? lane / 2 : lane) + "_";
}

inline std::string logic_site(int lane, bool flip_flop) {
    return std::string("SLICE") + "ABCD"[lane / 2] + (flip_flop ? ".FF" : ".K") + "01"[lane % 2];
}

class Reach {
  public:
    static constexpr int RADIUS = 10, SIDE = 2 * RADIUS + 1;

    explicit Reach(const char *path) : ps(read_file<int16_t>(path)) {}

    Reach(const Chip &chip, Wires &wires) : ps(SPANS + Wires::SPAN_KINDS * SIDE * SIDE, FAR) {
        // Rows of RAM and DSP blocks have no LUTs, so one row alone would leave gaps.
        int x = chip.width / 2, rows = 0;
        for (int y = chip.height / 2; rows < 2; y++) {
            if (chip.site(x, y, logic_site(0, false)).index < 0) continue;
            for (Output output : {OUT_F, OUT_OFX, OUT_Q})
                for (int lane = 0; lane < LANES; lane++) from_pin(chip, wires, x, y, output, lane);
            if (!rows++) from_spans(chip, wires, x, y);
        }
        estimate_blocks();
    }

    void write(FILE *file) const { fwrite(ps.data(), sizeof ps[0], ps.size(), file); }

    static int table(int output, int input) {
        return (output * INPUTS + input) * SIDE * SIDE * LANES * LANES;
    }

    int between(int table, const Place &from, const Place &to) const {
        int beyond = 0, tile = offset(to.x - from.x, to.y - from.y, beyond);
        return ps[table + (tile * LANES + (from.slot & 7)) * LANES + (to.slot & 7)] + beyond;
    }

    // To the fastest input of any LUT in a tile.
    int from_span(int kind, int dx, int dy) const {
        int beyond = 0, tile = offset(dx, dy, beyond);
        return ps[SPANS + kind * SIDE * SIDE + tile] + beyond;
    }

  private:
    static constexpr int SPANS = OUTPUTS * INPUTS * SIDE * SIDE * LANES * LANES;
    static constexpr int FAR = 30000, MARGIN = 4, PS_PER_TILE = 48;
    std::vector<int16_t> ps;

    static int offset(int dx, int dy, int &beyond) {
        int x = std::clamp(dx, -RADIUS, RADIUS), y = std::clamp(dy, -RADIUS, RADIUS);
        beyond = PS_PER_TILE * (abs(dx - x) + abs(dy - y));
        return (y + RADIUS) * SIDE + x + RADIUS;
    }

    static bool is_near(Located at, int x, int y, int radius) {
        return abs(at.x - x) <= radius && abs(at.y - y) <= radius;
    }

    // Dijkstra's search. A LUT's inputs are not swapped, so that each has its own delay.
    static std::vector<int> spread(Wires &wires, const std::vector<int> &starts, bool backward) {
        Located middle = wires.all[starts[0]].at;
        std::vector<int> best(wires.all.size(), FAR);
        std::priority_queue<std::pair<int, int>> queue;
        for (int wire : starts) queue.push({best[wire] = 0, wire});
        while (!queue.empty()) {
            auto [negated, wire] = queue.top();
            queue.pop();
            if (-negated > best[wire]) continue;
            if (!is_near(wires.all[wire].at, middle.x, middle.y, RADIUS + MARGIN)) continue;
            Wires::Hops hops = backward ? wires.back(wire) : wires.onward(wire);
            best.resize(wires.all.size(), FAR);
            for (int i = hops.first; i < hops.last; i++) {
                const Wires::Hop &hop = wires.hops[i];
                int total = best[wire] + hop.ps + hop.ps_per_branch;
                if (!hop.swap && total < best[hop.wire])
                    queue.push({-(best[hop.wire] = total), hop.wire});
            }
        }
        return best;
    }

    // Completes `best` for a wire that lies behind the spans.
    static int arrival(Wires &wires, std::vector<int> &best, int wire) {
        best.resize(wires.all.size(), FAR);
        if (best[wire] != FAR || wires.all[wire].span >= 0) return best[wire];
        int least = best[wire] = FAR - 1;
        Wires::Hops hops = wires.back(wire);
        for (int i = hops.first; i < hops.last; i++) {
            Wires::Hop hop = wires.hops[i];
            if (hop.swap) continue;
            least = std::min(least, arrival(wires, best, hop.wire) + hop.ps + hop.ps_per_branch);
        }
        return best[wire] = least;
    }

    // By input and lane; none outside the logic tiles.
    static std::vector<int> inputs_of(const Chip &chip, Wires &wires, int x, int y) {
        std::vector<int> found;
        for (int input = 0; input < IN_BLOCK; input++)
            for (int lane = 0; lane < LANES; lane++) {
                Located site = chip.site(x, y, logic_site(lane, input > IN_M));
                if (site.index < 0) return {};
                found.push_back(wires.id(chip.pin(site, wire_name(Input(input), lane))));
            }
        return found;
    }

    std::map<std::pair<int, int>, std::vector<int>> inputs;

    void from_pin(const Chip &chip, Wires &wires, int x, int y, Output output, int lane) {
        Located site = chip.site(x, y, logic_site(lane, output == OUT_Q));
        std::vector<int> best =
            spread(wires, {wires.id(chip.pin(site, wire_name(output, lane)))}, false);
        for (int tile = 0; tile < SIDE * SIDE; tile++) {
            std::pair at(x + tile % SIDE - RADIUS, y + tile / SIDE - RADIUS);
            if (!inputs.count(at)) inputs[at] = inputs_of(chip, wires, at.first, at.second);
            const std::vector<int> &pins = inputs[at];
            for (size_t pin = 0; pin < pins.size(); pin++) {
                int found = arrival(wires, best, pins[pin]), input = pin / LANES, to = pin % LANES;
                if (input == IN_DATA) found = std::min(found, best[pins[IN_M * LANES + to]]);
                int16_t &entry = ps[table(output, input) + (tile * LANES + lane) * LANES + to];
                entry = std::min<int>(entry, found);
            }
        }
    }

    void from_spans(const Chip &chip, Wires &wires, int x, int y) {
        std::vector<int> pins = inputs_of(chip, wires, x, y);
        std::vector<int> best = spread(wires, {&pins[IN_D * LANES], &pins[IN_M * LANES]}, true);
        for (size_t wire = 0; wire < best.size(); wire++) {
            const Wires::Wire &each = wires.all[wire];
            if (each.span < 0 || !is_near(each.at, x, y, RADIUS)) continue;
            int beyond, tile = offset(x - each.at.x, y - each.at.y, beyond);
            int16_t &entry = ps[SPANS + each.span * SIDE * SIDE + tile];
            entry = std::min<int>(entry, best[wire]);
        }
    }

    // A block's pins are about as slow as a flip-flop's output and a LUT's third input.
    void estimate_blocks() {
        constexpr int PAIRS = LANES * LANES;
        for (int output = 0; output < OUTPUTS; output++)
            for (int input = 0; input < INPUTS; input++) {
                if (output != OUT_BLOCK && input != IN_BLOCK) continue;
                int like =
                    table(output == OUT_BLOCK ? OUT_Q : output, input == IN_BLOCK ? IN_C : input);
                for (int tile = 0; tile < SIDE * SIDE; tile++) {
                    int sum = 0;
                    for (int pair = 0; pair < PAIRS; pair++) sum += ps[like + tile * PAIRS + pair];
                    std::fill_n(&ps[table(output, input) + tile * PAIRS], PAIRS, sum / PAIRS);
                }
            }
    }
};
