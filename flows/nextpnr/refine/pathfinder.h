// The cheapest way for one arc, in ps of its own delay: other arcs' losses count by their weight.
#pragma once
#include "reach.h"
#include "trees.h"

class Pathfinder {
  public:
    struct Path {
        int start = NO_WIRE;  // on the net's tree
        std::vector<Wires::Hop> hops;
    };
    std::vector<float> strife;  // by wire: how often it was fought over of late

    long steps = 0;  // of all searches

    Pathfinder(Wires &wires, Trees &trees, const Reach &reach)
        : wires(wires), trees(trees), reach(reach) {}

    // `calm` is the weight of an arc that is on no late path.
    const Path &find(const Trees::Arc &wanted, float calm) {
        arc = &wanted, search++, best = NOWHERE, meeting = NO_WIRE;
        per_weight = 1 / arc->weight, calmness = calm * per_weight;
        make_room();
        from_sink();
        from_tree(arc->source, 0, true);
        std::make_heap(queue.begin(), queue.end());
        from_queue();
        return trace();
    }

    void make_room() {
        if (marks.size() >= wires.all.size()) return;
        size_t size = wires.all.size() * 3 / 2;
        marks.resize(size), strife.resize(size), trees.nodes.resize(size);
    }

  private:
    static constexpr float NOWHERE = 1e30f;
    // What a displaced arc is taken to lose, and what each fight over a wire adds to its price.
    static constexpr float DETOUR_PS = 300, STRIFE_PS = 30;
    // For a calm arc: the price of any wire, how much of the way along its tree is free, and how
    // far from the best path it may stay.
    static constexpr float WIRE_PS = 20, SHARING = 0.7, NEAR_ENOUGH_PS = 300;
    // The way ahead is overestimated, which shortens the search.
    static constexpr float HASTE = 1.15, CALM_HASTE = 0.2;

    struct Mark {
        unsigned reached = 0, leads_on = 0;  // in which search
        float spent, left;
        int before, hop_in, after, hop_out;
    };
    struct Open {
        float estimate, spent;
        int wire;
        // A total order, so that every library's heap gives the same sequence.
        bool operator<(const Open &other) const {
            return estimate != other.estimate ? estimate > other.estimate : wire > other.wire;
        }
    };

    Wires &wires;
    Trees &trees;
    const Reach &reach;
    const Trees::Arc *arc;
    unsigned search = 0;
    float per_weight, calmness, best, last_hops;
    int meeting;
    Located goal;
    std::vector<Mark> marks;
    std::vector<Open> queue;
    std::vector<int> entries;
    Path path;

    float toll(int wire) const {
        const Trees::Node &node = trees.nodes[wire];
        float own = WIRE_PS * calmness;
        if (node.net < 0) return own + strife[wire] * STRIFE_PS * calmness;
        if (node.parent == NO_WIRE) return NOWHERE;
        return own + node.load * per_weight * DETOUR_PS * (1 + strife[wire]) +
               strife[wire] * STRIFE_PS;
    }

    bool is_own(int wire) const { return trees.nodes[wire].net == arc->net; }

    Open pop() {
        std::pop_heap(queue.begin(), queue.end());
        Open top = queue.back();
        queue.pop_back();
        return top;
    }

    void push(Open open) { queue.push_back(open), std::push_heap(queue.begin(), queue.end()); }

    // Marks what it costs to reach the pin, from each wire as far back as the spans.
    void from_sink() {
        entries.clear(), queue.clear();
        marks[arc->sink].leads_on = search, marks[arc->sink].left = 0;
        push({0, 0, arc->sink});
        while (!queue.empty()) {
            Open top = pop();
            if (top.spent > marks[top.wire].left || is_own(top.wire)) continue;
            Wires::Hops hops = wires.back(top.wire);
            make_room();
            float here = top.spent + toll(top.wire);
            for (int i = hops.first; i < hops.last && here < NOWHERE; i++) {
                const Wires::Hop &hop = wires.hops[i];
                Mark &mark = marks[hop.wire];
                float left = here + hop.ps + hop.ps_per_branch;
                bool is_new = mark.leads_on != search;
                if (hop.swap > arc->swaps || (!is_new && mark.left <= left)) continue;
                mark.leads_on = search, mark.left = left, mark.after = top.wire, mark.hop_out = i;
                if (wires.all[hop.wire].span < 0)
                    push({left, left, hop.wire});
                else if (is_new)
                    entries.push_back(hop.wire);
            }
        }
        goal = wires.all[entries.empty() ? arc->sink : marks[entries[0]].after].at;
        last_hops = NOWHERE;
        for (int wire : entries) {
            float held = is_own(wire) ? 0 : toll(wire) - WIRE_PS * calmness;
            last_hops = std::min(last_hops, marks[wire].left + held - ahead(wire));
        }
    }

    float ahead(int wire) const {
        const Wires::Wire &own = wires.all[wire];
        return own.span < 0 ? 0
                            : (HASTE + CALM_HASTE * calmness) *
                                  reach.from_span(own.span, goal.x - own.at.x, goal.y - own.at.y);
    }

    float estimate(int wire) const {
        return wires.all[wire].span < 0 ? 0 : ahead(wire) + last_hops;
    }

    void arrive(int wire, float spent, int before, int hop, int branches) {
        Mark &mark = marks[wire];
        mark.reached = search, mark.spent = spent, mark.before = before, mark.hop_in = hop;
        if (mark.leads_on != search) return;
        float total = spent + mark.left + branches * wires.hops[mark.hop_out].ps_per_branch;
        if (total < best) best = total, meeting = wire;
    }

    // Any wire of the tree is a start. A calm arc shares wires even where that is slower.
    void from_tree(int wire, int ps, bool before_spans) {
        const Trees::Node &node = trees.nodes[wire];
        bool is_span = wires.all[wire].span >= 0;
        float harm = 0;
        for (int child = node.child; child != NO_WIRE; child = trees.nodes[child].sibling) {
            harm += trees.nodes[child].load * trees.nodes[child].ps_per_branch;
            from_tree(child, ps + trees.ps_into(child), before_spans && !is_span);
        }
        float spent = ps * (1 - SHARING * calmness) + harm * per_weight;
        arrive(wire, spent, NO_WIRE, 0, node.branches);
        if (is_span || before_spans) queue.push_back({spent + estimate(wire), spent, wire});
    }

    void from_queue() {
        for (int patience = 200000; !queue.empty() && patience--;) {
            Open top = pop();
            if (top.estimate + NEAR_ENOUGH_PS * calmness >= best) return;
            if (top.spent > marks[top.wire].spent) continue;
            steps++;
            Wires::Hops hops = wires.onward(top.wire);
            make_room();
            int branches = 1 + (is_own(top.wire) ? trees.nodes[top.wire].branches : 0);
            for (int i = hops.first; i < hops.last; i++) {
                const Wires::Hop &hop = wires.hops[i];
                if (is_own(hop.wire)) continue;
                float spent = top.spent + hop.ps + branches * hop.ps_per_branch + toll(hop.wire);
                const Mark &mark = marks[hop.wire];
                if (spent >= NOWHERE || (mark.reached == search && mark.spent <= spent)) continue;
                arrive(hop.wire, spent, top.wire, i, 0);
                float total = spent + estimate(hop.wire);
                if (total < best) push({total, spent, hop.wire});
            }
        }
    }

    const Path &trace() {
        path.hops.clear(), path.start = meeting;
        if (meeting == NO_WIRE) return path;
        for (; marks[path.start].before != NO_WIRE; path.start = marks[path.start].before)
            path.hops.push_back(wires.hops[marks[path.start].hop_in]);
        std::reverse(path.hops.begin(), path.hops.end());
        for (int wire = meeting; wire != arc->sink; wire = marks[wire].after) {
            path.hops.push_back(wires.hops[marks[wire].hop_out]);
            path.hops.back().wire = marks[wire].after;
        }
        return path;
    }
};
