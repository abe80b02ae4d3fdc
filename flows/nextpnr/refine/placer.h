// Simulated annealing on the chip's own delays, which also gives late signals the fast LUT inputs.
#pragma once
#include "../anneal/cost.h"
#include "../anneal/timing.h"
#include "blocks.h"
#include "tune.h"

class Placer {
  public:
    Placer(Design &design, int seed)
        : design(design), grid(design), blocks(design), cost(design, BASE_WEIGHT, CROWDING_PS),
          timing(design), random(seed), orders(all_orders()) {
        std::map<int, size_t> lut_of;
        for (size_t link = 0; link < design.links.size(); link++) {
            int cell = design.ends[link].to, input = design.input_of(link);
            if (input > IN_D || design.cells[cell].orders == 1) continue;
            if (lut_of.emplace(cell, luts.size()).second) luts.push_back({cell, {}});
            luts[lut_of[cell]].inputs.push_back({int(link), input, design.output_of(link)});
        }
        for (size_t group = 0; group < design.groups.size(); group++)
            for (int cell : design.groups[group].cells) {
                if (group_of.size() <= size_t(cell)) group_of.resize(cell + 1, -1);
                group_of[cell] = group;
            }
    }

    // Leaves the best placement in the design.
    void run() {
        int groups = design.groups.size();
        double temperature = FIRST_HEAT_PS / groups, first = timing.analyse(SOFTNESS), shortest = 0;
        double cooling = 1 - FALLS / ROUNDS;
        std::vector<Place> best_places;
        std::vector<Design::Cell> best_cells;
        cost.reweigh(timing.share, 1);
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 4 == 0) choose_inputs(), choose_urgent();
            for (int moves = groups * MOVES_PER_GROUP; moves--;) move_logic(temperature);
            for (int moves = blocks.count(); moves--;)
                if (blocks.plan(random)) settle(blocks, temperature * BLOCK_HEAT);
            double period = timing.analyse(SOFTNESS + (LAST_SOFTNESS - SOFTNESS) * round / ROUNDS);
            cost.reweigh(timing.share, LEARNING_RATE);
            temperature *= cooling;
            if (getenv("V") && round % (ROUNDS / 20) == 0) printf("%d %.0f acc %.3f\n", round, period, accepted / double(groups * MOVES_PER_GROUP));
            accepted = 0;
            // Earlier placements may be as fast on paper, but their other wires are far longer.
            if (round >= ROUNDS * 9 / 10 && (!shortest || period < shortest))
                shortest = period, best_places = design.places, best_cells = design.cells;
        }
        design.places = best_places, design.cells = best_cells;
        for (const Lut &lut : luts) apply_order(lut);
        printf("estimated period: %.0f ps before, %.0f ps after\n", first, shortest);
    }

    float weight(int link) const { return cost.weight(link); }

  private:
    const int ROUNDS = tune("ROUNDS", 1000), MOVES_PER_GROUP = tune("MOVES", 3);
    const double FIRST_HEAT_PS = tune("HEAT", 2500), FALLS = tune("FALLS", 4.5);
    const double SOFTNESS = tune("SOFT", 0.02), LAST_SOFTNESS = tune("SOFT2", SOFTNESS), LEARNING_RATE = tune("RATE", 0.06);
    const double SHARE_OF_JUMPS = tune("JUMPS", 0.3), SHARE_OF_URGENT = tune("URGENT", 0.3);
    const double BASE_WEIGHT = tune("BASE", 1), CROWDING_PS = tune("CROWD", 80), BLOCK_HEAT = tune("BHEAT", 1);
    int accepted = 0;

    struct LutInput {
        int link, pin, output;
    };
    struct Lut {
        int cell;
        std::vector<LutInput> inputs;
    };

    Design &design;
    Grid grid;
    Blocks blocks;
    Cost<Design> cost;
    Timing<Design> timing;
    Random random;
    std::vector<Order> orders;
    std::vector<Lut> luts;
    std::vector<int> group_of, urgent;

    void choose_inputs() {
        for (const Lut &lut : luts) {
            float costs[4][4] = {}, least = 0;
            for (const LutInput &input : lut.inputs) {
                Link link = design.links[input.link];
                for (int pin = 0; pin < 4; pin++) {
                    link.table = Reach::table(input.output, pin);
                    costs[input.pin][pin] = cost.weight(input.link) * design.delay(link);
                }
            }
            Design::Cell &cell = design.cells[lut.cell];
            for (size_t i = 0; i < orders.size(); i++) {
                const Order &to = orders[i];
                float sum = costs[0][to[0]] + costs[1][to[1]] + costs[2][to[2]] + costs[3][to[3]];
                if (!i || (cell.orders >> i & 1 && sum < least)) least = sum, cell.order = to;
            }
            apply_order(lut);
        }
    }

    void apply_order(const Lut &lut) {
        for (const LutInput &input : lut.inputs) {
            int pin = design.cells[lut.cell].order[input.pin];
            design.links[input.link].table = Reach::table(input.output, pin);
            cost.refresh(input.link);
        }
    }

    // Lists each link about as often as it is heavier than the mean.
    void choose_urgent() {
        urgent.clear();
        double total = 0, owed = 0;
        for (size_t link = 0; link < design.links.size(); link++) total += cost.weight(link);
        for (size_t link = 0; link < design.links.size(); link++)
            for (owed += cost.weight(link) * design.links.size() / total; owed >= 1; owed--)
                urgent.push_back(link);
    }

    // To a tile near its own, or near one that it is wired to.
    void move_logic(double temperature) {
        int cell, other = -1;
        if (!urgent.empty() && random.fraction() < SHARE_OF_URGENT) {
            const Link &link = design.links[urgent[random.below(urgent.size())]];
            cell = link.from, other = link.to;
            if (random.below(2)) std::swap(cell, other);
            if (design.places[cell].slot < 0) return;
            if (random.below(2)) other = -1;
        } else {
            const Group &group = design.groups[random.below(design.groups.size())];
            cell = group.cells[random.below(group.cells.size())];
            const std::vector<int> &links = cost.links(cell);
            if (!links.empty() && random.fraction() < SHARE_OF_JUMPS) {
                const Link &link = design.links[links[random.below(links.size())]];
                other = link.from == cell ? link.to : link.from;
            }
        }
        Place at = design.places[cell], to = design.places[other < 0 ? cell : other];
        int reach = random.below(4) ? 1 + random.below(2) : 0;
        int stride = design.groups[group_of[cell]].stride, lane = random.below(LANES);
        int feeder = design.feeders[cell];
        if (feeder >= 0 && other == feeder) {
            reach = 0, lane = to.slot;
        } else if (feeder >= 0 && is_beside(at, design.places[feeder]) && random.below(4)) {
            stride = design.groups[group_of[cell = feeder]].stride;
        }
        to.x += random.below(2 * reach + 1) - reach;
        to.y += random.below(2 * reach + 1) - reach;
        Shift shift = {to.x - at.x, to.y - at.y, (lane & -stride) - (at.slot % LANES & -stride)};
        if (grid.plan(group_of[cell], shift)) settle(grid, temperature);
    }

    static bool is_beside(const Place &flip_flop, const Place &lut) {
        return flip_flop.x == lut.x && flip_flop.y == lut.y && flip_flop.slot == lut.slot + LANES;
    }

    template <class Mover> void settle(Mover &mover, double temperature) {
        for (const Grid::Moved &each : mover.moved) design.places[each.cell] = each.to;
        float rise = cost.rise(mover.moved);
        if ((rise <= 0 || random.fraction() < decay(rise / temperature)) && mover.commit())
            return accepted++, cost.keep();
        cost.drop(mover.moved);
        for (const Grid::Moved &each : mover.moved) design.places[each.cell] = each.from;
    }
};
