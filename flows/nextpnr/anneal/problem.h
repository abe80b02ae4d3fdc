// The annealer's input, as prepare.py writes it.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int LANES = 8;

struct Place {
    int x, y;
    int slot;  // kind of cell * LANES + lane; -1 outside the logic tiles, where cells never move
};

// fabrics.py explains the fields. 0 asks nothing.
struct Needs {
    int controls, polarity, enable, bypass, inputs, control_inputs;
};

struct Group {
    int stride;  // it moves by multiples of so many lanes; 0 for not at all
    std::vector<int> cells;
    bool is_new = false;  // its places are only wishes, until `Grid::insert`
};

// A wire whose delay depends on where its ends are.
struct Link {
    int from, to, table, fanout;
};

struct Edge {
    int from, to, ps;
    int link;  // whose delay is added; -1 for none
};

struct SiteName {
    char text[16];
};

struct Problem {
    int width, height, tile_inputs, roomy_pins;
    std::vector<SiteName> sites;
    std::vector<char> logic_column, logic_row;
    std::vector<float> tables;  // each by lane within a tile, then by dy and dx
    std::vector<Place> places;
    std::vector<Needs> needs;
    std::vector<Group> groups;
    std::vector<Link> links;
    std::vector<Edge> edges;
    // By flip-flop that is free to leave its LUT: that LUT, or -1. Empty if none is free.
    std::vector<int> feeders;

    Problem() = default;

    explicit Problem(FILE *file) : file(file) {
        width = next(), height = next(), tile_inputs = next(), roomy_pins = next();
        sites.resize(next());
        for (SiteName &site : sites) expect(fscanf(file, "%15s", site.text));
        logic_column.resize(width), logic_row.resize(height);
        for (int n = next(); n--;) logic_column[next()] = true;
        for (int n = next(); n--;) logic_row[next()] = true;
        for (int n = next() * table_size(); n--;) tables.push_back(next());
        for (int n = next(); n--;) {
            places.push_back({next(), next(), next()});
            needs.push_back({next(), next(), next(), next(), next(), next()});
        }
        groups.resize(next());
        for (Group &group : groups) {
            group.stride = next();
            for (int n = next(); n--;) group.cells.push_back(next());
        }
        for (int n = next(); n--;) links.push_back({next(), next(), next() * table_size(), next()});
        for (int n = next(); n--;) edges.push_back({next(), next(), next(), next()});
    }

    float delay(const Link &link) const {
        const Place &from = places[link.from], &to = places[link.to];
        int apart = abs(from.y - to.y) * width + abs(from.x - to.x);
        return tables[link.table + (apart ? LANES + apart : from.slot & (LANES - 1))];
    }

  private:
    FILE *file;

    int table_size() const { return LANES + width * height; }

    int next() {
        int value;
        expect(fscanf(file, "%d", &value));
        return value;
    }

    static void expect(int fields_read) {
        if (fields_read == 1) return;
        fputs("the problem is cut short\n", stderr);
        exit(1);
    }
};
