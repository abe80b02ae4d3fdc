// Maps each cone of logic anew where that pays: for speed on late paths, for area elsewhere.
#pragma once
#include "rewriter.h"

class Remapper : public Rewriter {
  public:
    using Rewriter::Rewriter;

    void run() {
        timing.analyse();
        std::vector<char> is_inner(netlist.nets.size()), is_done(netlist.cells.size());
        for (const Cell &cell : netlist.cells)
            if (cell.is_mux()) is_inner[cell.pins[1].net] = is_inner[cell.pins[2].net] = true;
        for (int net : timing.order) {
            int index = netlist.nets[net].driver;
            const Cell &cell = netlist.cells[index];
            timing.update(net);
            if (cell.is_dead || cell.is_frozen || is_inner[net] || is_done[index]++) continue;
            if (cell.kind <= Cell::CARRY) cell.is_gate() ? remap(index) : absorb(index);
        }
    }

  private:
    static constexpr int CUTS = 12, CALM_CUTS = 5, MORE_LUTS = 3;
    // In LUTs' worth: the least gain of a change, and the pressure from which cuts are widest.
    static constexpr float LEAST_GAIN = 0.3, WIDE = 4;

    std::vector<float> ready_at(const Cut &cut, const Place &place) const {
        std::vector<float> times;
        for (int net : cut)
            times.push_back(std::max(0.0f, timing.ready[net]) + timing.way(net, place));
        return times;
    }

    void remap(int index) {
        const Cell root = netlist.cells[index];
        int net = root.output();
        float left = timing.left[net], now = timing.pressure(timing.ready[net] + left);
        float price =
            std::clamp(lut_ps / (timing.share(timing.ready[net] + left) + 1e-6f), 40.0f, 1000.0f);
        auto map = [&](const Cut &cut, int &saved) {
            saved = cones.own_luts(root, cut) + (root.kind == Cell::LUT);
            int more = now < lut_ps * LEAST_GAIN ? -1 : std::min<float>(MORE_LUTS, now / lut_ps);
            return mapper.map(cones.function(net, cut), ready_at(cut, root.place), price,
                              saved + more);
        };
        float most = LEAST_GAIN * lut_ps + 0.1f * now;
        Cut best;
        int saved;
        for (const Cut &cut : cones.cuts(cones.inputs_of(root), now < lut_ps ? CALM_CUTS : CUTS,
                                         now < lut_ps          ? Cones::NARROW
                                         : now < WIDE * lut_ps ? 8
                                                               : Truth::VARIABLES)) {
            // At best, the latest net would pass one LUT, and each further LUT take four more.
            std::vector<float> times = ready_at(cut, root.place);
            float soonest = timing.delays.hop + timing.delays.lut +
                            (cut.empty() ? 0 : *std::max_element(times.begin(), times.end()));
            int spared =
                cones.own_luts(root, cut) + (root.kind == Cell::LUT) - (cut.size() + 3) / 4;
            if (cut.size() > 4 && now - timing.pressure(soonest + left) + lut_ps * spared <= most)
                continue;
            Mapper::Choice found = map(cut, saved);
            if (found.gate < 0) continue;
            float then = timing.pressure(mapper.gates[found.gate].ready + left);
            float gain = now - then + lut_ps * (saved - found.luts);
            if (gain > most) most = gain, best = cut;
        }
        if (best.empty()) return;
        cones.build(mapper, map(best, saved).gate, best, net, root.place);
        netlist.remove(index);
    }

    // Takes the logic before a carry cell into the cell's own LUT, which Yosys leaves half empty.
    void absorb(int index) {
        Cell &cell = netlist.cells[index];
        int sum = cell.output(), carry = cell.pins[Cell::CARRY_OUTPUT].net;
        float left = timing.later(
            sum == NO_NET ? Arrivals::NEVER : timing.left[sum] + timing.delays.lut,
            carry == NO_NET ? Arrivals::NEVER : timing.left[carry] + timing.delays.carry);
        Cut best;
        float least = 0;
        int table = 0, carries = 0;
        std::vector<Cut> cuts = cones.cuts(cones.inputs_of(cell), CUTS);
        for (const Cut &cut : cuts) {
            if (cut.size() > Cell::INPUTS) continue;
            int used = (1 << cut.size()) - 1,
                passes = cones.function(cell, cell.table, cut).table(used);
            int gives = cell.carries < 0 ? -1 : cones.function(cell, cell.carries, cut).table(used);
            int orders = carry_orders(passes, gives, used);
            if (!orders) continue;
            std::vector<float> times = ready_at(cut, cell.place);
            times.resize(Cell::INPUTS, Arrivals::NEVER);
            Order order;
            float length = timing.latest_in(orders, times.data(), order) + timing.delays.hop + left;
            float cost = timing.pressure(length) - lut_ps * cones.own_luts(cell, cut);
            if (best.empty() || cost < least)
                least = cost, best = cut, table = passes, carries = gives;
        }
        if (best.empty() || best == cuts[0]) return;
        for (int net : best) netlist.nets[net].users++;
        best.resize(Cell::INPUTS, NO_NET);
        for (int pin = 0; pin < Cell::INPUTS; pin++) std::swap(cell.pins[pin].net, best[pin]);
        for (int net : best)
            if (net != NO_NET) netlist.release(net);
        cell.table = table, cell.carries = carries;
        for (int net : {sum, carry})
            if (net != NO_NET) timing.update(net);
    }
};
