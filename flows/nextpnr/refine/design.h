// The refiner's input, as prepare.py writes it: the annealer's, and then what its links connect.
#pragma once
#include <array>

#include "reach.h"

// An order of a LUT's inputs: by pin of the netlist, the pin that takes its signal.
using Order = std::array<int, 4>;

inline std::vector<Order> all_orders() {
    std::vector<Order> orders;
    Order order = {0, 1, 2, 3};
    do orders.push_back(order);
    while (std::next_permutation(order.begin(), order.end()));
    return orders;
}

struct Design : Problem {
    struct Cell {
        std::string site;  // its name, outside the logic tiles
        bool is_free;      // a block that may move
        int orders;        // a bit for each of `all_orders` that its LUT can take
        int swaps;         // which of `Pip::swap` the router may use
        Order order;
    };
    struct Ends {
        int net;  // -1 if it is left to nextpnr
        int from, to;
        std::string output, input;
    };
    // A block's pin has a place of its own, after those of the cells.
    struct BlockPin {
        int place;
        std::string name;
        bool is_input;
    };

    const Chip &chip;
    const Reach &reach;
    std::vector<Cell> cells;
    std::vector<Ends> ends;                       // by link
    std::vector<std::vector<BlockPin>> block_pins;  // by cell

    Design(FILE *file, const Chip &chip, const Reach &reach, const Wires &wires)
        : Problem(file), chip(chip), reach(reach), block_pins(places.size()), wires(wires) {
        for (int n = next(); n--;) {
            cells.push_back({word(), bool(next()), next(), next(), {0, 1, 2, 3}});
            feeders.push_back(next());
        }
        ends.resize(next());
        for (size_t i = 0; i < links.size(); i++) {
            Link &link = links[i];
            ends[i] = {next(), link.from, link.to, word(), word()};
            link.table = Reach::table(output_of(i), input_of(i));
            link.from = place_of(link.from, ends[i].output, false);
            link.to = place_of(link.to, ends[i].input, true);
        }
        use_whole_chip();
    }

    float delay(const Link &link) const {
        return reach.between(link.table, places[link.from], places[link.to]);
    }

    Output output_of(int link) const {
        const Ends &own = ends[link];
        if (places[own.from].slot < 0) return OUT_BLOCK;
        return own.output == "Q" ? OUT_Q : own.output == "OFX" ? OUT_OFX : OUT_F;
    }

    // As the netlist has it, whatever the order of the LUT's inputs.
    Input input_of(int link) const {
        const Ends &own = ends[link];
        int slot = places[own.to].slot;
        if (slot < 0) return IN_BLOCK;
        if (own.input == "CE") return IN_CE;
        if (own.input == "LSR" || own.input == "WRE") return IN_LSR;
        if (own.input == "M") return feeders[own.to] >= 0 ? IN_DATA : IN_M;
        bool is_lut_input = own.input[0] <= 'D' && own.input != "CLK";
        return is_lut_input ? Input(own.input[0] - 'A') : IN_BLOCK;
    }

    std::string site_name(int cell) const {
        return places[cell].slot < 0 ? cells[cell].site : sites[places[cell].slot].text;
    }

    Located site(int cell) const { return chip.site(places[cell].x, places[cell].y, site_name(cell)); }

    // Its index is -1 for a pin that has no plain name.
    Located source_wire(int link) const {
        const Ends &own = ends[link];
        int slot = places[own.from].slot;
        if (slot < 0) return block_wire(site(own.from), own.output);
        return chip.pin(site(own.from), wire_name(output_of(link), slot % LANES));
    }

    Located sink_wire(int link) const {
        const Ends &own = ends[link];
        const Place &from = places[own.from], &to = places[own.to];
        if (to.slot < 0) return block_wire(site(own.to), own.input);
        Input input = input_of(link);
        if (own.input == "WRE" || input == IN_BLOCK) return chip.pin(site(own.to), own.input);
        if (to.slot >= 2 * LANES) {
            int lane = to.slot % LANES + own.input[1] - '0';
            return chip.pin(site(own.to), wire_name(input, lane));
        }
        // The router itself swaps the inputs of a plain LUT.
        if (input <= IN_D && cells[own.to].swaps != 3) input = Input(cells[own.to].order[input]);
        if (input == IN_DATA && (from.x != to.x || from.y != to.y || from.slot + LANES != to.slot))
            input = IN_M;
        return chip.pin(site(own.to), wire_name(input, to.slot % LANES));
    }

    Place place_on(Located site, const BlockPin &pin) const {
        Located wire = block_wire(site, pin.name);
        Located at = wire.index < 0 ? site : wires.switch_box(wire, pin.is_input);
        return {at.x, at.y, -1};
    }

  private:
    const Wires &wires;

    std::string word() {
        char text[64];
        expect(fscanf(file, "%63s", text));
        return text;
    }

    Located block_wire(Located site, const std::string &pin) const {
        return chip.pin(site, "J" + pin + "_");
    }

    int place_of(int cell, const std::string &name, bool is_input) {
        if (places[cell].slot >= 0) return cell;
        for (const BlockPin &pin : block_pins[cell])
            if (pin.name == name) return pin.place;
        block_pins[cell].push_back({int(places.size()), name, is_input});
        places.push_back(place_on(site(cell), block_pins[cell].back()));
        return places.size() - 1;
    }

    void use_whole_chip() {
        width = chip.width, height = chip.height;
        logic_column.assign(width, false), logic_row.assign(height, false);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                if (chip.site(x, y, sites[0].text).index >= 0) logic_column[x] = logic_row[y] = true;
    }
};
