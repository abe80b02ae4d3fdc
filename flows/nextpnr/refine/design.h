// A netlist as the placer and the router see it: places, links and a timing graph.
#pragma once
#include "orders.h"
#include "reach.h"

struct Design : Problem {
    struct Ends {
        int net, from, to, pin;  // the cells at each end, and the sink's pin
    };
    // A block's pin has a place of its own, after those of the cells.
    struct BlockPin {
        int place, pin;
    };

    Netlist &netlist;
    const Chip &chip;
    const Reach &reach;
    std::vector<Ends> ends;                         // by link
    std::vector<Order> orders;                      // by cell
    std::vector<std::vector<BlockPin>> block_pins;  // by cell

    Design(Netlist &netlist, const Chip &chip, const Reach &reach, const Wires &wires)
        : netlist(netlist), chip(chip), reach(reach), orders(netlist.cells.size(), {0, 1, 2, 3}),
          block_pins(netlist.cells.size()), wires(wires) {
        add_tiles();
        add_cells();
        add_edges(add_links());
    }

    float delay(const Link &link) const {
        return reach.between(link.table, places[link.from], places[link.to]);
    }

    // Hands the places back to the netlist.
    void settle() {
        for (size_t cell = 0; cell < netlist.cells.size(); cell++)
            netlist.cells[cell].place = places[cell], netlist.cells[cell].is_new = false;
    }

    Output output_of(int link) const {
        const Cell &cell = netlist.cells[ends[link].from];
        if (cell.place.slot < 0) return OUT_BLOCK;
        return cell.is_mux() ? OUT_OFX : cell.place.slot / LANES == FLIP_FLOP_ROW ? OUT_Q : OUT_F;
    }

    // Whatever the order of a LUT's inputs.
    Input input_of(int link) const {
        const Cell &cell = netlist.cells[ends[link].to];
        const std::string &name = cell.pins[ends[link].pin].name;
        if (cell.place.slot < 0) return IN_BLOCK;
        if (name == "CE") return IN_CE;
        if (name == "LSR" || name == "WRE") return IN_LSR;
        if (name == "M") return feeders[ends[link].to] >= 0 ? IN_DATA : IN_M;
        return name[0] <= 'D' && name != "CLK" ? Input(name[0] - 'A') : IN_BLOCK;
    }

    std::string site_name(int cell) const {
        int slot = places[cell].slot;
        if (slot < 0) return netlist.cells[cell].site;
        return slot / LANES == RAM_ROW ? "SLICEC.RAMW"
                                       : logic_site(slot % LANES, slot / LANES == FLIP_FLOP_ROW);
    }

    Located site(int cell) const {
        return chip.site(places[cell].x, places[cell].y, site_name(cell));
    }

    bool is_fed_directly(int cell) const {
        if (feeders[cell] < 0) return false;
        const Place &from = places[feeders[cell]], &to = places[cell];
        return from.x == to.x && from.y == to.y && from.slot % LANES == to.slot % LANES;
    }

    // Its index is -1 for a pin that is left to nextpnr.
    Located source_wire(int link) const {
        int cell = ends[link].from, slot = places[cell].slot;
        if (slot < 0) return block_wire(site(cell), cell, netlist.nets[ends[link].net].pin);
        return chip.pin(site(cell), wire_name(output_of(link), slot % LANES));
    }

    Located sink_wire(int link) const {
        int cell = ends[link].to, slot = places[cell].slot, lane = slot % LANES;
        if (slot < 0) return block_wire(site(cell), cell, ends[link].pin);
        const std::string &name = netlist.cells[cell].pins[ends[link].pin].name;
        Input input = input_of(link);
        if (name == "WRE" || input == IN_BLOCK) return chip.pin(site(cell), name);
        if (slot / LANES == RAM_ROW) lane += name[1] - '0';
        // The router itself swaps the inputs of a plain LUT.
        if (input <= IN_D && netlist.cells[cell].kind == Cell::CARRY)
            input = Input(orders[cell][input]);
        if (input == IN_DATA && !is_fed_directly(cell)) input = IN_M;
        return chip.pin(site(cell), wire_name(input, lane));
    }

    Place place_on(Located site, int cell, int pin) const {
        Located wire = block_wire(site, cell, pin);
        bool is_input = !netlist.cells[cell].pins[pin].is_output;
        Located at = wire.index < 0 ? site : wires.switch_box(wire, is_input);
        return {at.x, at.y, -1};
    }

  private:
    const Wires &wires;

    Located block_wire(Located site, int cell, int pin) const {
        const Cell &own = netlist.cells[cell];
        return own.is_routed ? chip.pin(site, "J" + own.pins[pin].name + "_") : Located{0, 0, -1};
    }

    void add_tiles() {
        width = chip.width, height = chip.height, tile_inputs = 0, roomy_pins = netlist.roomy_pins;
        sites.resize(ROWS * LANES), logic_column.resize(width), logic_row.resize(height);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                if (chip.site(x, y, logic_site(0, false)).index >= 0)
                    logic_column[x] = logic_row[y] = true;
    }

    void add_cells() {
        std::map<int, size_t> numbers;
        for (const Cell &cell : netlist.cells) {
            int index = places.size(),
                data = cell.kind == Cell::FLIP_FLOP ? cell.pins[0].net : NO_NET;
            int feeder = data == NO_NET ? -1 : netlist.nets[data].driver;
            bool has_lut = feeder >= 0 && netlist.cells[feeder].place.slot >= 0 &&
                           netlist.cells[feeder].place.slot / LANES != FLIP_FLOP_ROW;
            places.push_back(cell.place), needs.push_back(cell.needs);
            feeders.push_back(has_lut ? feeder : -1);
            // Any order must be one that the cell can take.
            if (int possible = orders_of(cell))
                orders[index] = all_orders()[__builtin_ctz(possible)];
            if (cell.is_dead || cell.place.slot < 0) continue;
            if (numbers.emplace(cell.group, groups.size()).second)
                groups.push_back({cell.stride, {}, cell.is_new});
            groups[numbers[cell.group]].cells.push_back(index);
        }
    }

    int place_of(int cell, int pin) {
        if (places[cell].slot >= 0) return cell;
        for (const BlockPin &known : block_pins[cell])
            if (known.pin == pin) return known.place;
        block_pins[cell].push_back({int(places.size()), pin});
        places.push_back(place_on(site(cell), cell, pin));
        return places.size() - 1;
    }

    // Returns, by cell and pin, its link or -1.
    std::vector<std::vector<int>> add_links() {
        std::vector<std::vector<int>> link_of(netlist.cells.size());
        for (size_t cell = 0; cell < link_of.size(); cell++)
            for (const Pin &pin : netlist.cells[cell].pins) {
                int index = link_of[cell].size(), link = links.size();
                bool is_link = !netlist.cells[cell].is_dead && pin.net != NO_NET &&
                               !pin.is_output && pin.fixed_ps < 0 &&
                               netlist.nets[pin.net].driver >= 0;
                link_of[cell].push_back(is_link ? link : -1);
                if (!is_link) continue;
                const Netlist::Net &net = netlist.nets[pin.net];
                ends.push_back({pin.net, net.driver, int(cell), index});
                links.push_back({place_of(net.driver, net.pin), place_of(cell, index),
                                 Reach::table(output_of(link), input_of(link)), net.users});
            }
        return link_of;
    }

    // Node 0 starts the paths, and node 1 ends them. The others are nets.
    void add_edges(const std::vector<std::vector<int>> &link_of) {
        std::vector<int> node_of(netlist.nets.size(), -1);
        int nodes = 2;
        auto add = [&](int cell, const Arc &arc, int &to) {
            const Pin *pin = arc.from < 0 ? nullptr : &netlist.cells[cell].pins[arc.from];
            if (pin && (pin->net == NO_NET || node_of[pin->net] < 0)) return;
            if (to < 0) to = nodes++;
            if (!pin) return edges.push_back({0, to, arc.ps, -1});
            edges.push_back({node_of[pin->net], to, arc.ps + std::max(pin->fixed_ps, 0),
                             link_of[cell][arc.from]});
        };
        for (int net : netlist.in_order()) {
            const Netlist::Net &own = netlist.nets[net];
            int node = -1;
            for (const Arc &arc : netlist.cells[own.driver].arcs)
                if (arc.to == own.pin) add(own.driver, arc, node);
            node_of[net] = node;
        }
        int end = 1;
        for (size_t cell = 0; cell < link_of.size(); cell++)
            for (const Arc &arc : netlist.cells[cell].arcs)
                if (arc.to < 0 && !netlist.cells[cell].is_dead) add(cell, arc, end);
    }
};
