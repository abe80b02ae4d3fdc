// Static timing, and how much each wire matters to it.
#pragma once
#include "numbers.h"
#include "problem.h"

template <class Design> class Timing {
  public:
    // By link: the share of the late paths that pass through it.
    std::vector<double> share;

    explicit Timing(const Design &problem)
        : share(problem.links.size()), problem(problem), reached(problem.edges.size()),
          parts(problem.edges.size()) {
        for (const Edge &edge : problem.edges) nodes = edge.to < nodes ? nodes : edge.to + 1;
    }

    // Returns the period in ps. A path that is `softness` periods shorter counts e times less.
    double analyse(double softness) {
        const std::vector<Edge> &edges = problem.edges;
        arrival.assign(nodes, 0);
        for (size_t i = 0; i < edges.size(); i++) {
            const Edge &edge = edges[i];
            double wire = edge.link < 0 ? 0 : problem.delay(problem.links[edge.link]);
            reached[i] = arrival[edge.from] + edge.ps + wire;
            if (reached[i] > arrival[edge.to]) arrival[edge.to] = reached[i];
        }
        share.assign(share.size(), 0);
        if (arrival[END] <= 0) return 0;

        paths.assign(nodes, 0);
        paths[START] = 1;
        double sharpness = 1 / (softness * arrival[END]);
        for (size_t i = 0; i < edges.size(); i++) {
            const Edge &edge = edges[i];
            parts[i] = paths[edge.from] * decay((arrival[edge.to] - reached[i]) * sharpness);
            paths[edge.to] += parts[i];
        }
        flow.assign(nodes, 0);
        flow[END] = 1;
        for (size_t i = edges.size(); i--;) {
            const Edge &edge = edges[i];
            double through = flow[edge.to] * parts[i] / paths[edge.to];
            flow[edge.from] += through;
            if (edge.link >= 0) share[edge.link] += through;
        }
        return arrival[END];
    }

  private:
    static constexpr int START = 0, END = 1;
    const Design &problem;
    int nodes = 2;
    std::vector<double> reached, parts;        // by edge: when, and by how many paths
    std::vector<double> arrival, paths, flow;  // by node
};
