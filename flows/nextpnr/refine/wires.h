// The chip's wires as a graph, built only as far as it is walked.
#pragma once
#include "chip.h"

constexpr int NO_WIRE = -1;

class Wires {
  public:
    struct Hop {
        int wire;
        int16_t ps;
        int8_t ps_per_branch, swap;
    };
    struct Hops {
        int first = -1, last = -1;
    };
    // A span runs between tiles. The others lead from a cell to the spans, or from them to a cell.
    struct Wire {
        Located at;
        int span;  // its kind, or -1
        Hops onward, back;
    };
    static constexpr int SPAN_KINDS = 2 * 3 * 2 * 8;

    std::vector<Wire> all;
    std::vector<Hop> hops;

    explicit Wires(const Chip &chip) : chip(chip), ids(chip.width * chip.height) {}

    int id(Located at) {
        std::vector<int> &tile = ids[at.y * chip.width + at.x];
        if (tile.empty()) tile.assign(chip.wires_in(at.x, at.y), NO_WIRE);
        if (tile[at.index] == NO_WIRE) {
            tile[at.index] = all.size();
            all.push_back({at, span_kind(chip.name(at)), {}, {}});
        }
        return tile[at.index];
    }

    // Toward spans only: the last hops to a pin are found backward from the pin.
    Hops onward(int wire) {
        if (all[wire].onward.first >= 0) return all[wire].onward;
        int depth = all[wire].span < 0 ? 2 : 0;
        Hops found = list(wire, false, [&](Located far) { return leads_to_span(far, depth); });
        return all[wire].onward = found;
    }

    // The clock network is nextpnr's.
    Hops back(int wire) {
        if (all[wire].back.first >= 0) return all[wire].back;
        Hops found =
            list(wire, true, [&](Located far) { return strncmp(chip.name(far), "G_", 2); });
        return all[wire].back = found;
    }

    // Where the wire of a block's pin meets the spans. A block is several tiles wide.
    Located switch_box(Located wire, bool is_input) const {
        std::vector<Located> queue = {wire};
        for (size_t i = 0; i < queue.size() && i < 100; i++) {
            bool meets = false;
            chip.each_pip(queue[i], is_input, [&](const Pip &pip) {
                meets |= span_kind(chip.name(pip.far)) >= 0;
                queue.push_back(pip.far);
            });
            if (meets) return queue[i];
        }
        return wire;
    }

  private:
    const Chip &chip;
    std::vector<std::vector<int>> ids;

    // From a name such as H02W0301: horizontal, two tiles long, westward, track 3.
    static int span_kind(const char *name) {
        if ((name[0] != 'H' && name[0] != 'V') || name[1] != '0' || name[2] == '0') return -1;
        int length = (name[2] >= '2') + (name[2] >= '6');
        return (((name[0] == 'V') * 3 + length) * 2 + (name[3] >= 'S')) * 8 + (name[5] & 7);
    }

    bool leads_to_span(Located wire, int depth) const {
        bool found = span_kind(chip.name(wire)) >= 0;
        if (!found && depth)
            chip.each_pip(wire, false, [&](const Pip &pip) {
                found = found || leads_to_span(pip.far, depth - 1);
            });
        return found;
    }

    template <class Filter> Hops list(int wire, bool uphill, Filter is_wanted) {
        int first = hops.size();
        chip.each_pip(all[wire].at, uphill, [&](const Pip &pip) {
            if (!is_wanted(pip.far)) return;
            int per_branch = pip.ps_per_branch < 127 ? pip.ps_per_branch : 127;
            int ps = pip.ps + pip.ps_per_branch - per_branch;
            hops.push_back({id(pip.far), int16_t(ps), int8_t(per_branch), int8_t(pip.swap)});
        });
        return {first, int(hops.size())};
    }
};
