// Routing for timing. An arc takes wires from lighter ones, and weights follow the late paths.
#pragma once
#include <deque>

#include "../anneal/timing.h"
#include "design.h"
#include "pathfinder.h"

class Router {
  public:
    struct Used {
        int net, wire, parent;
    };
    std::vector<Used> best;

    Router(const Design &design, Wires &wires)
        : design(design), finder(wires, trees, design.reach), delays{design.links, design.edges},
          timing(delays), arc_of(design.links.size(), -1) {
        for (size_t link = 0; link < design.links.size(); link++) {
            delays.ps.push_back(design.delay(design.links[link]));
            const Design::Ends &ends = design.ends[link];
            Located from = design.source_wire(link), to = design.sink_wire(link);
            if (from.index < 0 || to.index < 0) continue;
            int source = wires.id(from), sink = wires.id(to);
            finder.make_room();
            trees.nodes[source].net = ends.net;
            // Both flip-flops of a slice have one wire for their enable.
            int &arc = trees.nodes[sink].ends;
            if (arc < 0) {
                arc = trees.arcs.size();
                trees.arcs.push_back(
                    {ends.net, source, sink, swaps(design.netlist.cells[ends.to])});
            }
            arc_of[link] = arc;
        }
        urgency.resize(trees.arcs.size());
        calm = CALM_WEIGHT / (1 + trees.arcs.size());
    }

    // Leaves in `best` the fastest routing. If none is complete, nextpnr must finish it.
    void run(const std::vector<double> &first_urgency) {
        timing.share = first_urgency;
        reweigh(1);
        double shortest = 0;
        for (int round = 0; round < ROUNDS; round++) {
            bool is_complete = reroute(round);
            for (size_t link = 0; link < arc_of.size(); link++)
                if (arc_of[link] >= 0 && trees.arcs[arc_of[link]].is_routed)
                    delays.ps[link] = trees.delay(trees.arcs[arc_of[link]]);
            double period =
                timing.analyse(FIRST_SOFTNESS + (LAST_SOFTNESS - FIRST_SOFTNESS) * round / ROUNDS);
            if (!round || (is_complete && period < shortest)) shortest = period, keep();
            if (!is_complete) break;
            reweigh(LEARNING_RATE);
            for (float &each : finder.strife) each *= FORGETTING;
        }
        printf("routed period: %.0f ps\n", shortest);
    }

  private:
    static constexpr int ROUNDS = 24;
    static constexpr double FIRST_SOFTNESS = 0.015, LAST_SOFTNESS = 0.005, LEARNING_RATE = 0.1;
    // Of all arcs together that are on no late path, where one on every late path weighs 1.
    static constexpr double CALM_WEIGHT = 0.3;
    static constexpr long MOST_STEPS = 5000;  // for each arc in a round; some 300 are usual
    static constexpr float FORGETTING = 0.7, GROWTH = 1.3;
    // An urgent arc is routed again after so many rounds, and a calm one after so many.
    static constexpr int URGENT_TURN = 6, CALM_TURN = 48;

    struct Delays {
        const std::vector<Link> &links;
        const std::vector<Edge> &edges;
        std::vector<float> ps = {};
        float delay(const Link &link) const { return ps[&link - links.data()]; }
    };

    const Design &design;
    Trees trees;
    Pathfinder finder;
    Delays delays;
    Timing<Delays> timing;
    std::vector<int> arc_of;
    std::vector<double> urgency;
    std::vector<float> routed_at;
    float calm;

    // nextpnr exchanges a carry cell's inputs only within pairs, and a RAM's not at all.
    static int swaps(const Cell &cell) {
        return cell.kind == Cell::LUT ? 3 : cell.kind == Cell::CARRY;
    }

    void reweigh(double rate) {
        for (double &each : urgency) each *= 1 - rate;
        for (size_t link = 0; link < arc_of.size(); link++)
            if (arc_of[link] >= 0) urgency[arc_of[link]] += rate * timing.share[link];
        for (Trees::Node &node : trees.nodes) node.load = 0;
        for (size_t i = 0; i < urgency.size(); i++) {
            Trees::Arc &arc = trees.arcs[i];
            arc.weight = calm + urgency[i];
            if (arc.is_routed) trees.add_load(arc, arc.weight);
        }
    }

    // Routes again each arc that has grown heavier, and those that it displaces. Returns whether
    // that came to an end.
    bool reroute(int round) {
        std::deque<int> queue;
        routed_at.resize(trees.arcs.size());
        for (size_t i = 0; i < trees.arcs.size(); i++) {
            const Trees::Arc &arc = trees.arcs[i];
            routed_at[i] = std::min(routed_at[i], arc.weight);
            bool has_turn = (i + round) % (arc.weight > 4 * calm ? URGENT_TURN : CALM_TURN) == 0;
            if (!arc.is_routed || has_turn || arc.weight > GROWTH * routed_at[i])
                queue.push_back(i);
        }
        std::stable_sort(queue.begin(), queue.end(),
                         [&](int a, int b) { return trees.arcs[a].weight > trees.arcs[b].weight; });
        long patience = finder.steps + MOST_STEPS * (1000 + trees.arcs.size());
        for (; !queue.empty(); queue.pop_front()) {
            // A path within a tile takes no step, but may be fought over all the same.
            if ((finder.steps += 50) > patience) return false;
            Trees::Arc &arc = trees.arcs[queue.front()];
            routed_at[queue.front()] = arc.weight;
            if (arc.is_routed) trees.rip_up(arc);
            const Pathfinder::Path &path = finder.find(arc, calm);
            if (path.start == NO_WIRE) continue;
            int wire = path.start;
            for (const Wires::Hop &hop : path.hops) {
                if (trees.nodes[hop.wire].net >= 0) finder.strife[hop.wire]++;
                trees.evict(hop.wire, queue);
                trees.grow(wire, hop);
                wire = hop.wire;
            }
            arc.is_routed = true;
            trees.add_load(arc, arc.weight);
        }
        return true;
    }

    void keep() {
        best.clear();
        for (size_t wire = 0; wire < trees.nodes.size(); wire++) {
            const Trees::Node &node = trees.nodes[wire];
            if (node.net >= 0) best.push_back({node.net, int(wire), node.parent});
        }
    }
};
