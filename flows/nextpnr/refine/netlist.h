// The packed design, as prepare.py writes it and finish.py reads it back.
#pragma once
#include "../anneal/problem.h"
#include "chip.h"

constexpr int NO_NET = -1;
// The rows of a tile's slots. A multiplexer has one of its own here, though it is part of a LUT.
enum Row { LUT_ROW, FLIP_FLOP_ROW, RAM_ROW, MUX_ROW, ROWS };

struct Pin {
    std::string name;
    int net;
    bool is_output;
    int fixed_ps;  // of a wire that no placement changes, or -1
};

// Between two of a cell's pins. -1 stands for the clock's edge.
struct Arc {
    int from, to, ps;
};

struct Cell {
    enum Kind { LUT, MUX5, MUX6, CARRY, FLIP_FLOP, OTHER };
    // The first four pins are the logic's inputs: a multiplexer's select and then its data, or a
    // flip-flop's data alone. Some may have no net.
    static constexpr int INPUTS = 4, OUTPUT = 4, CARRY_OUTPUT = 5;
    static constexpr int MUX_TABLE = 0xe4e4;

    Kind kind;
    int origin;      // the cell of the input that it is, or whose settings it has; or -1
    bool is_frozen;  // its logic must stay
    bool is_routed;  // its wires are not left to nextpnr
    bool is_free;    // a block that may move
    int table;       // by its inputs; of a flip-flop, its value after a reset
    int carries;     // of a carry cell: what it carries where `table` is 0; -1 for always 0
    int group, stride;
    Place place;
    std::string site;  // its name, outside the logic tiles
    Needs needs;
    std::vector<Pin> pins;
    std::vector<Arc> arcs;
    bool is_new = false, is_dead = false;
    bool is_copied = false;  // a flip-flop whose value a new one holds too

    int output() const { return pins[OUTPUT].net; }
    bool is_mux() const { return kind == MUX5 || kind == MUX6; }
    bool is_gate() const { return kind == LUT || is_mux(); }
};

// In ps, at the slowest speed grade.
struct GateDelays {
    float lut = 236, mux5 = 165, mux6 = 241, select = 256, carry = 447;
    // A tile counts half, since the placer shortens what a change makes urgent.
    float hop = 330, tile = 23, own_lane = 130, ranks[4] = {0, 190, 370, 370};

    void scale(float factor) {
        for (float *each : {&lut, &mux5, &mux6, &select, &carry, &hop, &tile, &own_lane})
            *each *= factor;
        for (float &each : ranks) each *= factor;
    }
};

class Netlist {
  public:
    struct Net {
        int driver = -1, pin = -1, users = 0;
    };
    std::vector<Cell> cells;
    std::vector<Net> nets;
    GateDelays delays;
    int roomy_pins;

    explicit Netlist(FILE *file) : file(file) {
        roomy_pins = next();
        delays.scale(next() / 1000.0f);
        nets.resize(next());
        for (int n = next(); n--;) {
            Cell cell = {Cell::Kind(next()),
                         int(cells.size()),
                         bool(next()),
                         bool(next()),
                         bool(next()),
                         next(),
                         next(),
                         next(),
                         next(),
                         {next(), next(), next()},
                         word(),
                         {next(), next(), next(), next(), 0, 0},
                         {},
                         {}};
            for (int i = next(); i--;) cell.pins.push_back({word(), next(), bool(next()), next()});
            for (int i = next(); i--;) cell.arcs.push_back({next(), next(), next()});
            add(cell);
        }
    }

    int add(Cell cell) {
        groups = std::max(groups, cell.group + 1);
        if (cell.arcs.empty() || cell.kind == Cell::CARRY) add_arcs(cell);
        for (size_t pin = 0; pin < cell.pins.size(); pin++) {
            const Pin &own = cell.pins[pin];
            if (own.net != NO_NET && own.is_output)
                nets[own.net].driver = cells.size(), nets[own.net].pin = pin;
            else if (own.net != NO_NET)
                nets[own.net].users++;
        }
        cells.push_back(cell);
        return cells.size() - 1;
    }

    int new_net() { return nets.emplace_back(), nets.size() - 1; }
    int new_group() { return groups++; }

    // The cell that drives a net, if its logic may change.
    const Cell *soft_driver(int net) const {
        int cell = nets[net].driver;
        return cell < 0 || cells[cell].is_frozen || cells[cell].kind == Cell::CARRY ? nullptr
                                                                                    : &cells[cell];
    }

    // Removes a cell, and all that only it needed.
    void remove(int cell) {
        cells[cell].is_dead = true;
        for (const Pin &pin : cells[cell].pins)
            if (pin.net != NO_NET && !pin.is_output) release(pin.net);
    }

    void release(int net) {
        if (!--nets[net].users && soft_driver(net) && !soft_driver(net)->is_dead)
            remove(nets[net].driver);
    }

    // The nets that clocked paths pass, each after those that it depends on. A loop is cut.
    std::vector<int> in_order() {
        std::vector<int> order;
        std::vector<char> state(nets.size());
        for (size_t net = 0; net < nets.size(); net++) visit(net, state, order);
        return order;
    }
    bool has_loop = false;

  private:
    FILE *file;
    int groups = 0;

    int next() { return atoi(word().c_str()); }

    std::string word() {
        char text[64];
        if (fscanf(file, "%63s", text) != 1) give_up("the problem is cut short");
        return text;
    }

    void add_arcs(Cell &cell) const {
        for (int pin = 0; pin < Cell::INPUTS && cell.kind <= Cell::CARRY; pin++) {
            float through_mux = cell.kind == Cell::MUX5 ? delays.mux5 : delays.mux6;
            float ps = !cell.is_mux() ? delays.lut : pin ? through_mux : delays.select;
            cell.arcs.push_back({pin, Cell::OUTPUT, int(ps)});
            if (cell.kind == Cell::CARRY)
                cell.arcs.push_back({pin, Cell::CARRY_OUTPUT, int(delays.carry)});
        }
    }

    void visit(int net, std::vector<char> &state, std::vector<int> &order) {
        enum { UNSEEN, OPEN, DONE };
        has_loop |= state[net] == OPEN;
        if (state[net] != UNSEEN || nets[net].driver < 0 || cells[nets[net].driver].is_dead) return;
        state[net] = OPEN;
        const Cell &cell = cells[nets[net].driver];
        for (const Arc &arc : cell.arcs)
            if (arc.to == nets[net].pin && arc.from >= 0 && cell.pins[arc.from].net != NO_NET)
                visit(cell.pins[arc.from].net, state, order);
        state[net] = DONE;
        order.push_back(net);
    }
};
