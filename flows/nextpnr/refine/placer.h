// Simulated annealing on the chip's own delays, which also gives late signals the fast LUT inputs.
#pragma once
#include "../anneal/cost.h"
#include "../anneal/timing.h"
#include "blocks.h"

class Placer {
  public:
    Placer(Design &design, Random &random)
        : design(design), grid(design), blocks(design), cost(design, BASE_WEIGHT, CROWDING_PS),
          timing(design), random(random), group_of(design.places.size()) {
        for (size_t link = 0; link < design.links.size(); link++) {
            int cell = design.ends[link].to, orders = orders_of(design.netlist.cells[cell]);
            if (!orders || design.ends[link].pin >= Cell::INPUTS) continue;
            if (luts.empty() || luts.back().cell != cell) luts.push_back({cell, orders, {}});
            luts.back().inputs.push_back(
                {int(link), design.ends[link].pin, design.output_of(link)});
        }
        for (size_t group = 0; group < design.groups.size(); group++)
            for (int cell : design.groups[group].cells) group_of[cell] = group;
    }

    // Cools from one heat to the other, in ps for all groups together, and keeps the best
    // placement.
    void run(int rounds, double first_heat, double last_heat) {
        int groups = design.groups.size();
        double shortest = 0, heat = first_heat, cooling = 1;
        while (first_heat * decay(rounds * (1 - cooling)) > last_heat) cooling -= 1e-5;
        std::vector<Place> best_places;
        std::vector<Order> best_orders;
        timing.analyse(SOFTNESS);
        cost.reweigh(timing.share, 1);
        for (int round = 0; round < rounds; round++, heat *= cooling) {
            // Earlier placements may be as fast on paper, but their other wires are far longer.
            bool is_late = round >= rounds * 9 / 10;
            if (round % 4 == 0) choose_inputs(), choose_urgent();
            for (int moves = groups * MOVES_PER_GROUP; moves--;) move_logic(heat / groups);
            for (int moves = is_late ? 0 : blocks.count(); moves--;)
                if (blocks.plan(random)) settle(blocks, heat / groups);
            double period = timing.analyse(SOFTNESS);
            cost.reweigh(timing.share, LEARNING_RATE);
            if (is_late && (!shortest || period < shortest))
                shortest = period, best_places = design.places, best_orders = design.orders;
        }
        design.places = best_places, design.orders = best_orders;
        design.settle();
        for (const Lut &lut : luts) apply_order(lut);
        printf("estimated period: %.0f ps\n", shortest);
    }

    // By link: its share of the late paths, over the last rounds.
    const std::vector<double> &urgency() const { return cost.urgencies(); }

  private:
    static constexpr int MOVES_PER_GROUP = 3;
    static constexpr double SOFTNESS = 0.02, LEARNING_RATE = 0.06;
    static constexpr double SHARE_OF_JUMPS = 0.3, SHARE_OF_URGENT = 0.3;
    static constexpr double BASE_WEIGHT = 1, CROWDING_PS = 300;

    struct LutInput {
        int link, pin, output;
    };
    struct Lut {
        int cell, orders;
        std::vector<LutInput> inputs;
    };

    Design &design;
    Grid grid;
    Blocks blocks;
    Cost<Design> cost;
    Timing<Design> timing;
    Random &random;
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
            for (int orders = lut.orders; orders; orders &= orders - 1) {
                const Order &to = all_orders()[__builtin_ctz(orders)];
                float sum = costs[0][to[0]] + costs[1][to[1]] + costs[2][to[2]] + costs[3][to[3]];
                if (orders == lut.orders || sum < least) least = sum, design.orders[lut.cell] = to;
            }
            apply_order(lut);
        }
    }

    void apply_order(const Lut &lut) {
        for (const LutInput &input : lut.inputs) {
            int pin = design.orders[lut.cell][input.pin];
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
        } else if (feeder >= 0 && design.is_fed_directly(cell) && random.below(4)) {
            stride = design.groups[group_of[cell = feeder]].stride;
        }
        to.x += random.below(2 * reach + 1) - reach;
        to.y += random.below(2 * reach + 1) - reach;
        Shift shift = {to.x - at.x, to.y - at.y, (lane & -stride) - (at.slot % LANES & -stride)};
        if (grid.plan(group_of[cell], shift)) settle(grid, temperature);
    }

    template <class Mover> void settle(Mover &mover, double temperature) {
        for (const Grid::Moved &each : mover.moved) design.places[each.cell] = each.to;
        float rise = cost.rise(mover.moved);
        if ((rise <= 0 || random.fraction() < decay(rise / temperature)) && mover.commit())
            return cost.keep();
        cost.drop(mover.moved);
        for (const Grid::Moved &each : mover.moved) design.places[each.cell] = each.from;
    }
};
