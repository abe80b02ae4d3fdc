// What the annealer lowers, in ps: the wires' weighted delays, and a toll on crowded tiles.
#pragma once
#include "grid.h"

template <class Design> class Cost {
  public:
    // `base_weight` is of all wires together, critical or not; a wire on every late path weighs 1.
    Cost(const Design &problem, double base_weight, double crowding_ps)
        : problem(problem), links_of(problem.places.size()), pins_of(problem.places.size()),
          pins_in_tile(problem.width * problem.height), terms(problem.links.size()),
          base(problem.links.size()), urgency(problem.links.size()) {
        double total = 0;
        for (size_t i = 0; i < problem.links.size(); i++) {
            const Link &link = problem.links[i];
            links_of[link.from].push_back(i);
            if (link.to != link.from) links_of[link.to].push_back(i);
            pins_of[link.to]++;
            pins_at(problem.places[link.to])++;
            terms[i].ps = problem.delay(link);
            // The sinks of one net share much of their wire.
            total += base[i] = 1 / __builtin_sqrt(link.fanout);
        }
        for (double &each : base) each *= base_weight / total;
        toll = crowding_ps / problem.links.size();
    }

    const std::vector<int> &links(int cell) const { return links_of[cell]; }
    float weight(int link) const { return terms[link].weight; }

    const std::vector<double> &urgencies() const { return urgency; }

    // For a link whose delay has changed without a move.
    void refresh(int link) { terms[link].ps = problem.delay(problem.links[link]); }

    // Weights follow the timing slowly, or each path would be mended at the expense of the last.
    void reweigh(const std::vector<double> &share, double rate) {
        for (size_t i = 0; i < terms.size(); i++) {
            urgency[i] += rate * (share[i] - urgency[i]);
            terms[i].weight = base[i] + urgency[i];
        }
    }

    // Of a move that `problem.places` already shows. `keep` or `drop` must follow.
    float rise(const std::vector<Grid::Moved> &moved) {
        attempt++;
        changes.clear();
        float sum = 0;
        for (const Grid::Moved &each : moved) {
            sum += crowd(each.from, -pins_of[each.cell]);
            sum += crowd(each.to, pins_of[each.cell]);
            for (int link : links_of[each.cell]) {
                Term &term = terms[link];
                if (term.seen == attempt) continue;
                term.seen = attempt;
                changes.push_back({link, problem.delay(problem.links[link])});
                sum += term.weight * (changes.back().ps - term.ps);
            }
        }
        return sum;
    }

    void keep() {
        for (const Change &change : changes) terms[change.link].ps = change.ps;
    }

    void drop(const std::vector<Grid::Moved> &moved) {
        for (const Grid::Moved &each : moved) {
            pins_at(each.from) += pins_of[each.cell];
            pins_at(each.to) -= pins_of[each.cell];
        }
    }

  private:
    struct Term {
        float weight, ps;
        unsigned seen;
    };
    struct Change {
        int link;
        float ps;
    };

    const Design &problem;
    std::vector<std::vector<int>> links_of;
    std::vector<int> pins_of, pins_in_tile;
    std::vector<Term> terms;
    std::vector<double> base, urgency;
    std::vector<Change> changes;
    float toll;
    unsigned attempt = 0;

    int &pins_at(const Place &place) { return pins_in_tile[place.y * problem.width + place.x]; }

    float crowd(const Place &place, int more) {
        int before = excess(pins_at(place)), after = excess(pins_at(place) += more);
        return toll * (after * after - before * before);
    }

    int excess(int pins) const { return pins > problem.roomy_pins ? pins - problem.roomy_pins : 0; }
};
