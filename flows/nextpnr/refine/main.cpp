// refiner GRADE: measures chip.bin, and writes reach.bin.
// refiner GRADE SEED RESHAPE: places and routes problem.txt as layout.txt. With RESHAPE at 1, it
// changes the logic too. Stored trials are repeated from their seed, so its results must not
// change.
#include "layout.h"
#include "new_cells.h"
#include "placer.h"
#include "remapper.h"
#include "retimer.h"

// Heats are in ps, for all groups together.
constexpr double HOT = 5000, WARM = 1500, COOL = 300, COLD = 90;
constexpr int ROUNDS = 800, STAGES = 2, ROUNDS_PER_STAGE = 120, ROUNDS_AFTER_STAGES = 480;

// 1% of the period is worth about 3% of the LUTs.
static void change_logic(Netlist &netlist, int passes) {
    Arrivals timing(netlist);
    if (netlist.has_loop) return;
    int luts = 100;
    for (const Cell &cell : netlist.cells)
        luts += !cell.is_dead && (cell.kind == Cell::LUT || cell.kind == Cell::CARRY);
    float lut_ps = 0.3f * timing.period / luts;
    Remapper remapper(netlist, timing, lut_ps);
    Retimer retimer(netlist, timing, lut_ps);
    while (passes--) remapper.run(), retimer.run();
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
    bool reshapes = atoi(arguments[3]);
    auto reshape = [&](int passes) {
        Netlist changed = netlist;
        change_logic(changed, passes);
        if (place_new_cells(Design(changed, chip, reach, wires))) netlist = changed;
    };
    if (reshapes) reshape(3);
    for (int stage = 0; reshapes && stage < STAGES; stage++) {
        Design design(netlist, chip, reach, wires);
        Placer(design, random).run(ROUNDS_PER_STAGE, stage ? WARM : HOT, COOL);
        reshape(2);
    }
    Design design(netlist, chip, reach, wires);
    Placer placer(design, random);
    placer.run(reshapes ? ROUNDS_AFTER_STAGES : ROUNDS, reshapes ? WARM : HOT, COLD);
    Router router(design, wires);
    router.run(placer.urgency());
    FILE *file = open_file("layout.txt", "w");
    write_cells(file, design);
    for (const Router::Used &used : router.best) write_wire(file, chip, wires, used);
    return close_file(file);
}
