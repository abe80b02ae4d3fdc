// The refiner's result, as finish.py reads it.
#pragma once
#include "router.h"

// A line for each, as `Laid` in layout.py explains.
inline void write_cells(FILE *file, const Design &design) {
    for (size_t index = 0; index < design.netlist.cells.size(); index++) {
        const Cell &cell = design.netlist.cells[index];
        if (cell.is_dead) continue;
        bool is_carry = cell.kind == Cell::CARRY;
        Order order = is_carry ? design.orders[index] : all_orders()[0], nets;
        for (int pin = 0; pin < Cell::INPUTS; pin++) nets[order[pin]] = cell.pins[pin].net;
        int content = is_carry ? carry_content(cell.table, cell.carries, used_inputs(cell), order)
                               : cell.table;
        fprintf(file, "cell X%d/Y%d/%s %zu %d %d %d %d %d %d %d %d %d %d\n", cell.place.x,
                cell.place.y, design.site_name(index).c_str(), index, cell.origin, cell.kind,
                content, cell.is_copied, design.is_fed_directly(index), nets[0], nets[1], nets[2],
                nets[3], cell.output());
    }
}

// A wire and the switch that drives it, by nextpnr's names.
inline void write_wire(FILE *file, const Chip &chip, const Wires &wires, const Router::Used &used) {
    Located to = wires.all[used.wire].at;
    fprintf(file, "wire X%d/Y%d/%s;", to.x, to.y, chip.name(to));
    bool is_driven = used.parent == NO_WIRE;
    chip.each_pip(to, true, [&](const Pip &pip) {
        if (is_driven || memcmp(&pip.far, &wires.all[used.parent].at, sizeof pip.far)) return;
        is_driven = true;
        fprintf(file, "X%d/Y%d/%d_%d_%s->%d_%d_%s", pip.x, pip.y, pip.far.x - pip.x,
                pip.far.y - pip.y, chip.name(pip.far), to.x - pip.x, to.y - pip.y, chip.name(to));
    });
    fprintf(file, " %d\n", used.net);
}

inline int close_file(FILE *file) {
    if (!ferror(file) && fclose(file) == 0) return 0;
    perror("writing the result");
    return 1;
}
