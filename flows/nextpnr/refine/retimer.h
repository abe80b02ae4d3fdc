// Moves flip-flops across logic, from the side with time to spare. No cycle is added or lost.
#pragma once
#include "rewriter.h"

class Retimer : public Rewriter {
  public:
    using Rewriter::Rewriter;

    void run() {
        timing.analyse();
        for (size_t index = 0, cells = netlist.cells.size(); index < cells; index++) {
            const Cell &cell = netlist.cells[index];
            if (cell.is_dead || cell.is_frozen || cell.kind == Cell::CARRY) continue;
            if (cell.is_gate() ? forward(index) : backward(index)) timing.analyse();
        }
    }

  private:
    static constexpr int CUTS = 4;
    static constexpr float FLIP_FLOP_LUTS = 0.5;  // what a flip-flop is worth
    static constexpr float LEAST_GAIN = 0.3;      // of the pressure on the paths that it changes
    std::map<std::array<int, 5>, int> known;      // new flip-flops, by `key`

    static std::array<int, 5> key(const Cell &like, int data, int value) {
        return {data, value, like.needs.controls, like.needs.polarity, like.needs.enable};
    }

    int existing(const Cell &like, int data, int value) const {
        auto found = known.find(key(like, data, value));
        bool lives = found != known.end() && !netlist.cells[found->second].is_dead;
        return lives ? netlist.cells[found->second].output() : NO_NET;
    }

    void add_flip_flop(Cell like, int data, int value, int net, const Place &near) {
        like.pins[0].net = data, like.pins[Cell::OUTPUT].net = net, like.table = value;
        like.group = netlist.new_group(), like.is_new = true, like.is_copied = false;
        like.place = {near.x, near.y, FLIP_FLOP_ROW * LANES};
        known[key(like, data, value)] = netlist.add(like);
        timing.update(net);
    }

    static float arc_ps(const Cell &cell, int from, int to) {
        for (const Arc &arc : cell.arcs)
            if (arc.from == from && arc.to == to) return arc.ps;
        return 0;
    }

    float ending(const Cell &like, int net, const Place &at) const {
        return timing.pressure(timing.ready[net] + timing.into_flip_flop(net, at) +
                               arc_ps(like, 0, -1));
    }

    const Place &source_of(int net) const { return netlist.cells[netlist.nets[net].driver].place; }

    // Puts the logic that feeds a flip-flop behind it.
    bool backward(int index) {
        const Cell old = netlist.cells[index];
        int data = old.pins[0].net, net = old.output();
        const Cell *gate = netlist.soft_driver(data);
        float before = ending(old, data, old.place);
        if (!gate || !gate->is_gate() || net == NO_NET || before < lut_ps) return false;
        float launch = arc_ps(old, -1, Cell::OUTPUT), most = LEAST_GAIN * before;
        before += timing.pressure(launch + timing.left[net]);
        auto map = [&](const Cut &cut) {
            return mapper.map(cones.function(data, cut), std::vector<float>(cut.size(), launch),
                              100, 4);
        };
        Cut best;
        int best_levels = 0;
        for (const Cut &cut : cones.cuts(cones.inputs_of(*gate), CUTS)) {
            Mapper::Choice found = map(cut);
            auto [levels, flip_flops] = reset_levels(old, cones.function(data, cut), cut);
            if (found.gate < 0 || levels < 0) continue;
            float ready = mapper.gates[found.gate].ready,
                  after = timing.pressure(ready + timing.left[net]);
            for (int leaf : cut) after += ending(old, leaf, old.place);
            // The flip-flop's own output may be among them, and comes later then.
            if (std::binary_search(cut.begin(), cut.end(), net))
                after += timing.pressure(ready + timing.delays.hop);
            float area = found.luts - cones.own_luts(old, cut) + FLIP_FLOP_LUTS * (flip_flops - 1);
            if (float gain = before - after - lut_ps * area; gain > most)
                most = gain, best = cut, best_levels = levels;
        }
        if (best.empty()) return false;
        int root = map(best).gate, support = cones.function(data, best).support();
        Cut stored(best.size(), NO_NET);
        for (size_t leaf = 0; leaf < best.size(); leaf++) {
            if (!(support >> leaf & 1)) continue;
            int value = best_levels >> leaf & 1;
            stored[leaf] = existing(old, best[leaf], value);
            if (stored[leaf] == NO_NET)
                add_flip_flop(old, best[leaf], value, stored[leaf] = netlist.new_net(), old.place);
        }
        cones.build(mapper, root, stored, net, old.place);
        netlist.remove(index);
        return true;
    }

    // Reset values for the cut's nets that give the old one, and how many flip-flops they take.
    std::pair<int, int> reset_levels(const Cell &old, const Truth &function, const Cut &cut) const {
        std::pair<int, int> best = {-1, Truth::VARIABLES + 1};
        for (int net : cut)
            if (netlist.nets[net].driver < 0) return best;
        for (int levels = 0; levels < 1 << cut.size(); levels++) {
            if (function.at(levels) != old.table) continue;
            int needed = 0;
            for (size_t leaf = 0; leaf < cut.size(); leaf++)
                needed += existing(old, cut[leaf], levels >> leaf & 1) == NO_NET;
            if (needed < best.second) best = {levels, needed};
        }
        return best;
    }

    // Puts logic that reads only flip-flops of one kind ahead of them.
    bool forward(int index) {
        const Cell root = netlist.cells[index];
        int net = root.output(),
            lanes = root.kind == Cell::LUT ? 1 : 2 * (root.place.slot % root.stride + 1);
        float left = timing.left[net], before = timing.pressure(timing.ready[net] + left);
        if (lanes != root.stride || before < lut_ps) return false;
        Cut cut = cones.inputs_of(root), data;
        if (cut.empty() || cut.size() > Truth::VARIABLES || !netlist.soft_driver(cut[0]))
            return false;
        const Cell like = *netlist.soft_driver(cut[0]);
        std::vector<float> times;
        int levels = 0;
        for (int leaf : cut) {
            const Cell *each = netlist.soft_driver(leaf);
            if (!each || each->kind != Cell::FLIP_FLOP || key(*each, 0, 0) != key(like, 0, 0))
                return false;
            levels |= each->table << data.size();
            data.push_back(each->pins[0].net);
            // Where the logic feeds one of them, it then comes from the new flip-flop.
            times.push_back(std::max(0.0f, timing.ready[data.back()]) +
                            timing.way(data.back(), root.place));
        }
        Truth function = cones.function(net, cut);
        Mapper::Choice found = mapper.map(function, times, 100, 4);
        if (found.gate < 0) return false;
        float after = timing.pressure(arc_ps(like, -1, Cell::OUTPUT) + left) +
                      timing.pressure(mapper.gates[found.gate].ready + timing.delays.own_lane);
        if (before - after - lut_ps * (found.luts - root.stride + FLIP_FLOP_LUTS) <
            LEAST_GAIN * before)
            return false;
        for (int leaf : cut) netlist.cells[netlist.nets[leaf].driver].is_copied = true;
        int ahead = netlist.new_net();
        cones.build(mapper, found.gate, data, ahead, root.place);
        add_flip_flop(like, ahead, function.at(levels), net, root.place);
        netlist.remove(index);
        return true;
    }
};
