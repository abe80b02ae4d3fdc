// Simulated annealing. Stored trials are repeated from their seed, so its results must not change.
#pragma once
#include "cost.h"
#include "grid.h"
#include "numbers.h"
#include "timing.h"

class Annealer {
  public:
    Annealer(Problem &problem, int seed)
        : problem(problem), grid(problem), cost(problem, BASE_WEIGHT, CROWDING_PS), timing(problem),
          random(seed) {}

    // Leaves the best placement in `problem.places`.
    void run() {
        int groups = problem.groups.size();
        double temperature = FIRST_HEAT_PS / groups, first = timing.analyse(SOFTNESS), shortest = 0;
        std::vector<Place> best = problem.places;
        cost.reweigh(timing.share, 1);
        for (int round = 0; round < ROUNDS; round++) {
            for (int moves = groups * MOVES_PER_GROUP; moves--;) try_move(temperature);
            double period = timing.analyse(SOFTNESS);
            cost.reweigh(timing.share, LEARNING_RATE);
            temperature *= COOLING;
            // Earlier placements may be as fast on paper, but their other wires are far longer.
            if (round >= ROUNDS * 9 / 10 && (!shortest || period < shortest))
                shortest = period, best = problem.places;
        }
        problem.places = best;
        printf("estimated period: %.0f ps before, %.0f ps after\n", first, shortest);
    }

  private:
    static constexpr int ROUNDS = 1000, MOVES_PER_GROUP = 3;
    static constexpr double FIRST_HEAT_PS = 2500, COOLING = 0.9955;
    static constexpr double SOFTNESS = 0.04, LEARNING_RATE = 0.06;
    static constexpr double SHARE_OF_JUMPS = 0.3;
    static constexpr double BASE_WEIGHT = 2, CROWDING_PS = 80;

    Problem &problem;
    Grid grid;
    Cost<Problem> cost;
    Timing<Problem> timing;
    Random random;

    // To a tile near its own, or near one that it is wired to.
    Shift propose(const Group &group) {
        int cell = group.cells[random.below(group.cells.size())];
        Place at = problem.places[cell], to = at;
        const std::vector<int> &links = cost.links(cell);
        if (!links.empty() && random.fraction() < SHARE_OF_JUMPS) {
            const Link &link = problem.links[links[random.below(links.size())]];
            to = problem.places[link.from == cell ? link.to : link.from];
        }
        int reach = random.below(4) ? 1 + random.below(2) : 0;
        to.x += random.below(2 * reach + 1) - reach;
        to.y += random.below(2 * reach + 1) - reach;
        int lane = random.below(LANES) & -group.stride;
        return {to.x - at.x, to.y - at.y, lane - (at.slot % LANES & -group.stride)};
    }

    void try_move(double temperature) {
        int group = random.below(problem.groups.size());
        if (!grid.plan(group, propose(problem.groups[group]))) return;
        for (const Grid::Moved &each : grid.moved) problem.places[each.cell] = each.to;
        float rise = cost.rise(grid.moved);
        if ((rise <= 0 || random.fraction() < decay(rise / temperature)) && grid.commit())
            return cost.keep();
        cost.drop(grid.moved);
        for (const Grid::Moved &each : grid.moved) problem.places[each.cell] = each.from;
    }
};
