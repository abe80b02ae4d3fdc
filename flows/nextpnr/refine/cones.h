// The logic behind a net: where it can be cut off, what it computes, and how to replace it.
#pragma once
#include "mapper.h"

// The nets at which a cone ends, in rising order.
using Cut = std::vector<int>;

class Cones {
  public:
    static constexpr size_t NARROW = 7;

    Cones(Netlist &netlist, Arrivals &timing) : netlist(netlist), timing(timing) {}

    // The nets that a cell reads, with those of the LUTs that belong to a multiplexer.
    Cut inputs_of(const Cell &cell) const {
        Cut cut;
        add_inputs(cell, cut);
        return cut;
    }

    // The first cut, and then wider ones, which pass its latest nets first.
    std::vector<Cut> cuts(const Cut &first, size_t wanted, size_t widest = NARROW) const {
        std::vector<Cut> found;
        if (first.size() <= Truth::VARIABLES) found.push_back(first);
        for (size_t i = 0; i < found.size(); i++) {
            Cut latest = found[i];
            std::stable_sort(latest.begin(), latest.end(),
                             [&](int a, int b) { return timing.ready[a] > timing.ready[b]; });
            for (int net : latest) {
                if (found.size() == wanted) return found;
                const Cell *gate = netlist.soft_driver(net);
                if (!gate || !gate->is_gate()) continue;
                Cut wider = found[i];
                wider.erase(std::find(wider.begin(), wider.end(), net));
                add_inputs(*gate, wider);
                if (wider.size() <= widest &&
                    std::find(found.begin(), found.end(), wider) == found.end())
                    found.push_back(wider);
            }
        }
        return found;
    }

    Truth function(int net, const Cut &cut) const {
        size_t leaf = std::find(cut.begin(), cut.end(), net) - cut.begin();
        if (leaf < cut.size()) return Truth::variable(leaf);
        const Cell &gate = netlist.cells[netlist.nets[net].driver];
        return function(gate, gate.table, cut);
    }

    Truth function(const Cell &cell, int table, const Cut &cut) const {
        Truth inputs[Cell::INPUTS];
        for (int pin = 0; pin < Cell::INPUTS; pin++)
            if (cell.pins[pin].net != NO_NET) inputs[pin] = function(cell.pins[pin].net, cut);
        return Truth::lut(table, inputs, Cell::INPUTS);
    }

    // The LUTs before the cut that only this cell needs.
    int own_luts(const Cell &cell, const Cut &cut) {
        int luts = change_users(cell, cut, -1);
        return change_users(cell, cut, 1), luts;
    }

    // Adds the mapper's gates near a place. The last drives `net`, whose old driver stays.
    void build(const Mapper &mapper, int root, const Cut &leaves, int net, const Place &near) {
        std::map<int, int> nets;
        for (size_t leaf = 0; leaf < leaves.size(); leaf++) nets[leaf] = leaves[leaf];
        Builder{*this, mapper.gates, nets, near}.add_tree(root, net);
    }

  private:
    Netlist &netlist;
    Arrivals &timing;
    std::map<std::array<int, 5>, int> known;  // new LUTs, by their inputs and table

    void add_inputs(const Cell &cell, Cut &cut) const {
        for (int pin = 0; pin < Cell::INPUTS; pin++) {
            int net = cell.pins[pin].net;
            auto at = std::lower_bound(cut.begin(), cut.end(), net);
            if (net != NO_NET && pin && cell.is_mux())
                add_inputs(netlist.cells[netlist.nets[net].driver], cut);
            else if (net != NO_NET && (at == cut.end() || *at != net))
                cut.insert(at, net);
        }
    }

    int change_users(const Cell &cell, const Cut &cut, int change) {
        int luts = 0;
        for (int pin = 0; pin < Cell::INPUTS; pin++) {
            int net = cell.pins[pin].net;
            if (net == NO_NET || std::binary_search(cut.begin(), cut.end(), net)) continue;
            if ((netlist.nets[net].users += change) != (change > 0)) continue;
            const Cell &gate = netlist.cells[netlist.nets[net].driver];
            luts += (gate.kind == Cell::LUT) + change_users(gate, cut, change);
        }
        return luts;
    }

    struct Builder {
        Cones &cones;
        const std::vector<Mapper::Gate> &gates;
        std::map<int, int> &nets;
        Place near;

        int lanes(int gate) const {
            return gates[gate].kind == Cell::LUT ? 1 : 2 * lanes(gates[gate].inputs[1]);
        }

        int net_of(int gate) {
            if (nets.count(gate)) return nets[gate];
            if (gates[gate].kind != Cell::LUT) return nets[gate] = add_tree(gate, NO_NET);
            // The bits of a bus often need the same new LUT.
            std::array<int, 5> key = {NO_NET, NO_NET, NO_NET, NO_NET, gates[gate].table};
            for (int i = 0; i < gates[gate].count; i++) key[i] = net_of(gates[gate].inputs[i]);
            int &cell = cones.known.emplace(key, -1).first->second;
            if (cell < 0 || cones.netlist.cells[cell].is_dead) {
                int net = add_tree(gate, NO_NET);
                cell = cones.netlist.nets[net].driver;
            }
            return nets[gate] = cones.netlist.cells[cell].output();
        }

        int add_tree(int gate, int net) {
            return add(gate, net, cones.netlist.new_group(), lanes(gate), 0);
        }

        // A slice's multiplexer takes its low input from the lower lane, a wider one from the
        // upper.
        int add(int index, int net, int group, int stride, int lane) {
            const Mapper::Gate &gate = gates[index];
            bool is_lut = gate.kind == Cell::LUT;
            int half = lanes(index) / 2, slot = is_lut ? lane : MUX_ROW * LANES + lane + half - 1;
            Cell cell = {gate.kind, -1,
                         false,     true,
                         false,     gate.table,
                         -1,        group,
                         stride,    {near.x, near.y, slot},
                         "",        {0, 0, 0, !is_lut, 0, 0},
                         {},        {},
                         true};
            for (int pin = 0; pin < Cell::INPUTS; pin++) {
                bool is_inner = !is_lut && pin, is_upper = (pin == 2) == (gate.kind == Cell::MUX5);
                int from = pin >= gate.count ? NO_NET
                           : is_inner        ? add(gate.inputs[pin], NO_NET, group, stride,
                                                   lane + half * is_upper)
                                             : net_of(gate.inputs[pin]);
                cell.pins.push_back(
                    {std::string(1, is_lut ? "ABCD"[pin] : 'M'), from, false, is_inner - 1});
            }
            if (net == NO_NET) net = cones.netlist.new_net();
            cell.pins.push_back({"F", net, true, -1});
            cones.netlist.add(cell);
            cones.timing.update(net);
            return net;
        }
    };
};
