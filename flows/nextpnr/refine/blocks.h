// Moves of RAM and DSP blocks, each to another site of its kind.
#pragma once
#include "../anneal/grid.h"
#include "../anneal/numbers.h"
#include "design.h"

class Blocks {
  public:
    std::vector<Grid::Moved> moved;  // the pins, by the move that is being tried

    explicit Blocks(Design &design) : design(design) {
        const Chip &chip = design.chip;
        std::map<std::array<int, 3>, int> occupants;
        for (size_t cell = 0; cell < design.netlist.cells.size(); cell++) {
            if (design.places[cell].slot >= 0) continue;
            Located at = design.site(cell);
            occupants[{at.x, at.y, at.index}] = cell;
            if (design.netlist.cells[cell].is_free) kinds[chip.site_type(at)];
        }
        for (int16_t y = 0; y < chip.height; y++)
            for (int16_t x = 0; x < chip.width; x++)
                for (int index = 0; index < chip.sites_in(x, y); index++) {
                    auto kind = kinds.find(chip.site_type({x, y, index}));
                    auto held = occupants.find({x, y, index});
                    int cell = held == occupants.end() ? -1 : held->second;
                    if (kind == kinds.end() || (cell >= 0 && !design.netlist.cells[cell].is_free))
                        continue;
                    kind->second.push_back({{x, y, index}, cell});
                }
        for (auto &[type, sites] : kinds)
            for (Site &site : sites)
                if (site.cell >= 0) homes.push_back(&site);
    }

    int count() const { return homes.size(); }

    // Fills `moved`. The nearest of a few sites is taken, so that most moves are short.
    bool plan(Random &random) {
        from = homes[random.below(homes.size())], to = nullptr;
        std::vector<Site> &sites = kinds[design.chip.site_type(from->at)];
        for (int tries = 1 + random.below(sites.size() / 2); tries--;) {
            Site *other = &sites[random.below(sites.size())];
            if (other != from && (!to || distance(other) < distance(to))) to = other;
        }
        if (!to) return false;
        moved.clear();
        add_pins(from->cell, to);
        if (to->cell >= 0) add_pins(to->cell, from);
        return true;
    }

    bool commit() {
        if (to->cell < 0) *std::find(homes.begin(), homes.end(), from) = to;
        std::swap(from->cell, to->cell);
        for (Site *site : {from, to})
            if (site->cell >= 0) {
                design.places[site->cell] = {site->at.x, site->at.y, -1};
                design.netlist.cells[site->cell].site = design.chip.site_name(site->at);
            }
        return true;
    }

  private:
    struct Site {
        Located at;
        int cell;
    };
    Design &design;
    std::map<int, std::vector<Site>> kinds;
    std::vector<Site *> homes;
    Site *from, *to;
    std::map<std::pair<int, const Site *>, std::vector<Place>> known;

    int distance(const Site *site) const {
        return abs(site->at.x - from->at.x) + abs(site->at.y - from->at.y);
    }

    void add_pins(int cell, const Site *site) {
        const std::vector<Design::BlockPin> &pins = design.block_pins[cell];
        std::vector<Place> &places = known[{cell, site}];
        for (size_t i = 0; i < pins.size(); i++) {
            if (places.size() == i) places.push_back(design.place_on(site->at, cell, pins[i].pin));
            moved.push_back({pins[i].place, design.places[pins[i].place], places[i]});
        }
    }
};
