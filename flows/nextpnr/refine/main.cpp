// refiner GRADE: measures chip.bin, and writes reach.bin.
// refiner GRADE SEED RESHAPE: places and routes problem.txt as layout.txt. With RESHAPE at 1, it
// changes the logic too.
#include "layout.h"
#include "placer.h"
#include "remapper.h"
#include "retimer.h"

static int live(const Netlist &netlist, Cell::Kind kind) {
    int n = 0;
    for (const Cell &cell : netlist.cells) n += !cell.is_dead && cell.kind == kind;
    return n;
}

static void reshape(Netlist &netlist) {
    Arrivals timing(netlist);
    if (netlist.has_loop) return;
    float first = timing.period, lut_ps = tune("AREA", 0.3) * timing.period / (100 + live(netlist, Cell::LUT) + live(netlist, Cell::CARRY));
    Remapper remapper(netlist, timing, lut_ps);
    Retimer retimer(netlist, timing, lut_ps);
    int remapped = 0, retimed = 0;
    for (int pass = 0; pass < tune("PASSES", 3); pass++) {
        remapped += remapper.run();
        if (tune("RETIME", 1)) retimed += retimer.run();
    }
    timing.analyse();
    printf("%d remapped, %d retimed: %.0f to %.0f ps, %d LUTs %d FFs at %.2f\n", remapped, retimed, first, timing.period, live(netlist, Cell::LUT), live(netlist, Cell::FLIP_FLOP), clock() / 1e6);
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
    Netlist netlist(open_file("problem.txt", "r"));
    Random random(atoi(arguments[2]));
    int luts = live(netlist, Cell::LUT) + live(netlist, Cell::CARRY), ffs = live(netlist, Cell::FLIP_FLOP);
    int stages = atoi(arguments[3]) ? tune("STAGES", 3) : 0;
    double heat = tune("HEAT", 5000);
    for (int stage = 0; stage < stages; stage++) {
        if (stage || tune("FIRST", 1)) reshape(netlist);
        Design design(netlist, chip, reach, wires);
        Placer(design, random).run(tune("SROUNDS", 200), heat, tune("SCOLD", 300));
        heat = tune("WARM", 1500);
    }
    if (stages) reshape(netlist);
    Design design(netlist, chip, reach, wires);
    Placer placer(design, random);
    placer.run(tune("ROUNDS", stages ? 600 : 1000), heat, tune("COLD", 90));
    printf("placed at %.2f area %.3f ffs %.3f\n", clock() / 1e6, double(live(netlist, Cell::LUT) + live(netlist, Cell::CARRY)) / luts, double(live(netlist, Cell::FLIP_FLOP)) / ffs);
    Router router(design, wires);
    router.run(placer.urgency());
    printf("routed at %.2f\n", clock() / 1e6);
    FILE *file = open_file("layout.txt", "w");
    write_cells(file, design);
    for (const Router::Used &used : router.best) write_wire(file, chip, wires, used);
    return close_file(file);
}
