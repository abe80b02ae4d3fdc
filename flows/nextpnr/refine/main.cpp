// refiner GRADE:      measures chip.bin, and writes reach.bin.
// refiner GRADE SEED: places and routes problem.txt, and writes layout.txt, which finish.py reads.
#include "placer.h"
#include "router.h"

static void write_cells(FILE *file, const Design &design) {
    for (size_t cell = 0; cell < design.cells.size(); cell++) {
        const Order &order = design.cells[cell].order;
        fprintf(file, "cell X%d/Y%d/%s %d%d%d%d\n", design.places[cell].x, design.places[cell].y,
                design.site_name(cell).c_str(), order[0], order[1], order[2], order[3]);
    }
}

// A wire and the switch that drives it, by nextpnr's names.
static void write_wire(FILE *file, const Chip &chip, const Wires &wires, const Router::Used &used) {
    Located to = wires.all[used.wire].at;
    fprintf(file, "wire %d X%d/Y%d/%s;", used.net, to.x, to.y, chip.name(to));
    bool is_driven = used.parent == NO_WIRE;
    chip.each_pip(to, true, [&](const Pip &pip) {
        if (is_driven || memcmp(&pip.far, &wires.all[used.parent].at, sizeof pip.far)) return;
        is_driven = true;
        fprintf(file, "X%d/Y%d/%d_%d_%s->%d_%d_%s", pip.x, pip.y, pip.far.x - pip.x,
                pip.far.y - pip.y, chip.name(pip.far), to.x - pip.x, to.y - pip.y, chip.name(to));
    });
    fputc('\n', file);
}

static int close_file(FILE *file) {
    if (!ferror(file) && fclose(file) == 0) return 0;
    perror("writing the result");
    return 1;
}

int main(int count, char **arguments) {
    Chip chip("chip.bin", atoi(arguments[1]));
    Wires wires(chip);
    if (count == 2) {
        FILE *file = open_file("reach.bin", "wb");
        Reach(chip, wires).write(file);
        return close_file(file);
    }
    Reach reach("reach.bin");
    Design design(open_file("problem.txt", "r"), chip, reach, wires);
    Placer placer(design, atoi(arguments[2]));
    placer.run();
    printf("placed at %.2f\n", clock() / 1e6);
    Router router(design, wires);
    double floor = tune("BASE", 1) / design.links.size();
    router.run([&](int link) { return std::max(0.0, placer.weight(link) - floor); });
    printf("routed at %.2f\n", clock() / 1e6);
    FILE *file = open_file("layout.txt", "w");
    write_cells(file, design);
    for (const Router::Used &used : router.best) write_wire(file, chip, wires, used);
    return close_file(file);
}
