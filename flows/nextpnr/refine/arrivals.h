// Timing for changes to the logic. Paths that are nearly as late as the latest count too.
#pragma once
#include "../anneal/numbers.h"
#include "orders.h"

class Arrivals {
  public:
    static constexpr float NEVER = -1e6;
    const GateDelays &delays;
    std::vector<int> order;
    std::vector<float> ready, left;  // by net: the time at its driver, and from there to the end
    float period = 0;

    explicit Arrivals(Netlist &netlist) : delays(netlist.delays), netlist(netlist) {
        analyse();
        softness = std::max(1.0f, SOFTNESS * period);
    }

    void analyse() {
        order = netlist.in_order();
        ready.assign(netlist.nets.size(), NEVER), left.assign(netlist.nets.size(), NEVER);
        for (int net : order) update(net);
        period = 0;
        for (size_t cell = 0; cell < netlist.cells.size(); cell++)
            if (!netlist.cells[cell].is_dead)
                each_arc(cell, -1, [&](int from, float ps) {
                    left[from] = later(left[from], ps);
                    period = later(period, ready[from] + ps);
                });
        for (size_t i = order.size(); i--;) {
            const Netlist::Net &net = netlist.nets[order[i]];
            each_arc(net.driver, net.pin, [&](int from, float ps) {
                if (from != NO_NET) left[from] = later(left[from], ps + left[order[i]]);
            });
        }
    }

    void update(int net) {
        ready.resize(netlist.nets.size(), NEVER), left.resize(netlist.nets.size(), NEVER);
        float time = NEVER;
        each_arc(netlist.nets[net].driver, netlist.nets[net].pin, [&](int from, float ps) {
            time = later(time, ps + (from == NO_NET ? 0 : ready[from]));
        });
        ready[net] = time;
    }

    // A little more than the later of two times that are close.
    float later(float one, float other) const {
        float closeness = std::max(0.0f, 3 * softness - std::abs(one - other));
        return std::max(one, other) + closeness * closeness * (0.077f / softness);
    }

    // By how many ps paths of this length raise the period.
    float pressure(float length) const { return softness * share(length); }

    float share(float length) const {
        float excess = (length - period) / softness;
        return excess < 0 ? decay(-excess) : 1 / decay(std::min(excess, 30.0f));
    }

    // The latest signal gets the fastest pin.
    float latest_on_pins(float *times, int count) const {
        for (int i = 1; i < count; i++)
            for (int j = i; j && times[j] > times[j - 1]; j--) std::swap(times[j], times[j - 1]);
        float time = NEVER;
        for (int i = 0; i < count; i++) time = later(time, times[i] + delays.ranks[i]);
        return time;
    }

    // The same in the best of some orders, which it leaves in `chosen`.
    float latest_in(int orders, const float *times, Order &chosen) const {
        float least = -NEVER;
        for (; orders; orders &= orders - 1) {
            const Order &each = all_orders()[__builtin_ctz(orders)];
            float time = NEVER;
            for (int i = 0; i < 4; i++) time = later(time, times[i] + delays.ranks[3 - each[i]]);
            if (time < least) least = time, chosen = each;
        }
        return least;
    }

    // What distance adds to a hop.
    float way(int net, const Place &to) const {
        if (netlist.nets[net].driver < 0) return 0;
        const Place &from = netlist.cells[netlist.nets[net].driver].place;
        return delays.tile * (abs(from.x - to.x) + abs(from.y - to.y));
    }

    float into_flip_flop(int net, const Place &at) const {
        int driver = netlist.nets[net].driver;
        bool has_lut = driver >= 0 && netlist.cells[driver].kind <= Cell::CARRY;
        return way(net, at) + (has_lut ? delays.own_lane : delays.hop);
    }

  private:
    static constexpr float SOFTNESS = 0.045;
    Netlist &netlist;
    float softness = 1;

    // Visits the arcs into a pin of the cell, each with the wire before it.
    template <class Visit> void each_arc(int index, int to, Visit visit) const {
        const Cell &cell = netlist.cells[index];
        float extra[Cell::INPUTS] = {};
        if (cell.kind == Cell::LUT || cell.kind == Cell::CARRY) rank_pins(cell, extra);
        for (const Arc &arc : cell.arcs) {
            if (arc.to != to) continue;
            if (arc.from < 0) {
                visit(NO_NET, arc.ps);
                continue;
            }
            const Pin &pin = cell.pins[arc.from];
            if (pin.net == NO_NET) continue;
            float wire = pin.fixed_ps;
            if (cell.kind == Cell::FLIP_FLOP && !arc.from)
                wire = into_flip_flop(pin.net, cell.place);
            else if (wire < 0 && cell.kind == Cell::OTHER)
                wire = delays.hop + way(pin.net, cell.place) + delays.ranks[1];
            else if (wire < 0)
                wire = delays.hop + way(pin.net, cell.place) +
                       (arc.from < Cell::INPUTS ? extra[arc.from] : 0);
            visit(pin.net, wire + arc.ps);
        }
    }

    void rank_pins(const Cell &cell, float *extra) const {
        float times[Cell::INPUTS];
        for (int i = 0; i < Cell::INPUTS; i++) {
            int net = cell.pins[i].net;
            times[i] = net == NO_NET ? 2 * NEVER : ready[net] + way(net, cell.place);
        }
        Order pins = {};
        if (cell.kind == Cell::CARRY) latest_in(orders_of(cell), times, pins);
        for (int i = 0; i < Cell::INPUTS && cell.kind == Cell::LUT; i++)
            for (int j = 0; j < i; j++) pins[times[i] > times[j] ? i : j]++;
        for (int i = 0; i < Cell::INPUTS; i++) extra[i] = delays.ranks[3 - pins[i]];
    }
};
