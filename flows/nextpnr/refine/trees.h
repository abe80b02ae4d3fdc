// Which net holds which wire. Each net is a tree, with an arc from its root to each sink.
#pragma once
#include "wires.h"

class Trees {
  public:
    struct Arc {
        int net, source, sink;
        int swaps;  // which of `Pip::swap` it may use
        float weight = 0;
        bool is_routed = false;
    };
    struct Node {
        int net = -1, parent = NO_WIRE, child = NO_WIRE, sibling = NO_WIRE;
        int ends = -1;  // the arc whose sink it is
        int16_t ps = 0, ps_per_branch = 0, branches = 0;
        float load = 0;  // the weights of the arcs that pass through it
    };

    std::vector<Arc> arcs;
    std::vector<Node> nodes;  // by wire

    int ps_into(int wire) const {
        const Node &node = nodes[wire];
        return node.ps + node.ps_per_branch * nodes[node.parent].branches;
    }

    int delay(const Arc &arc) const {
        int ps = 0;
        for (int wire = arc.sink; wire != arc.source; wire = nodes[wire].parent)
            ps += ps_into(wire);
        return ps;
    }

    void grow(int parent, const Wires::Hop &hop) {
        Node &node = nodes[hop.wire], &above = nodes[parent];
        node = {above.net, parent, NO_WIRE, above.child, node.ends, hop.ps, hop.ps_per_branch};
        above.child = hop.wire, above.branches++;
    }

    void add_load(const Arc &arc, float weight) {
        for (int wire = arc.sink; wire != arc.source; wire = nodes[wire].parent)
            nodes[wire].load += weight;
    }

    // Frees the wires that only this arc uses.
    void rip_up(Arc &arc) {
        add_load(arc, -arc.weight);
        arc.is_routed = false;
        for (int wire = arc.sink; wire != arc.source && nodes[wire].child == NO_WIRE;) {
            Node &node = nodes[wire], &above = nodes[node.parent];
            int *link = &above.child;
            while (*link != wire) link = &nodes[*link].sibling;
            *link = node.sibling, above.branches--;
            node.net = -1, wire = node.parent;
        }
    }

    // Rips up every arc that passes through the wire, and lists them.
    template <class List> void evict(int wire, List &evicted) {
        while (nodes[wire].net >= 0) {
            int leaf = wire;
            while (nodes[leaf].child != NO_WIRE) leaf = nodes[leaf].child;
            evicted.push_back(nodes[leaf].ends);
            rip_up(arcs[nodes[leaf].ends]);
        }
    }
};
