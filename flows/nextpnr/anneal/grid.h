// Which cell is where, and moves that keep the placement legal.
#pragma once
#include "problem.h"

struct Shift {
    int dx, dy, lanes;
};

class Grid {
  public:
    struct Moved {
        int cell;
        Place from, to;
    };
    std::vector<Moved> moved;  // by the move that is being tried

    explicit Grid(Problem &problem)
        : problem(problem), slots(problem.sites.size()),
          occupant(problem.width * problem.height * slots, NONE), claimed(occupant.size()),
          group_of(problem.places.size(), NONE), lifted(problem.groups.size()) {
        for (size_t group = 0; group < problem.groups.size(); group++)
            for (int cell : problem.groups[group].cells) {
                group_of[cell] = group;
                if (!problem.groups[group].is_new) occupant[index(problem.places[cell])] = cell;
            }
    }

    // Gives a new group the places that it wishes for, shifted so, if they are free.
    bool insert(int group, Shift shift) {
        attempt++;
        moved.clear();
        if (!claim_own(group, shift)) return false;
        for (Moved &each : moved)
            if (occupant[index(each.from = each.to)] != NONE) return false;
        bool fits = commit();
        for (const Moved &each : moved)
            if (fits)
                problem.places[each.cell] = each.to;
            else
                occupant[index(each.to)] = NONE;
        return fits;
    }

    // Fills `moved`: the group takes the shift, and whatever is in its way goes the other way.
    bool plan(int group, Shift shift) {
        attempt++;
        moved.clear();
        if (!claim(group, shift)) return false;
        size_t own = moved.size();
        for (size_t i = 0; i < moved.size(); i++) {
            int other = occupant[index(moved[i].to)];
            if (other == NONE || lifted[group_of[other]] == attempt) continue;
            if (moved.size() > 2 * own + 2 * LANES) return false;
            // A chain that slides along itself frees no site until its far end.
            Place to = moved[i].from;
            while (i < own && claimed[index(to)] == attempt) {
                if (!may_shift(to, {-shift.dx, -shift.dy, -shift.lanes})) return false;
                to = {to.x - shift.dx, to.y - shift.dy, to.slot - shift.lanes};
            }
            const Place &at = moved[i].to;
            if (!claim(group_of[other], {to.x - at.x, to.y - at.y, to.slot - at.slot})) return false;
        }
        return true;
    }

    // Makes the planned move, unless it breaks a rule of a tile.
    bool commit() {
        relocate(&Moved::from, &Moved::to);
        for (const Moved &each : moved)
            if (!is_legal(each.to)) {
                relocate(&Moved::to, &Moved::from);
                return false;
            }
        return true;
    }

  private:
    static constexpr int NONE = -1;
    Problem &problem;
    int slots;
    unsigned attempt = 0;
    std::vector<int> occupant;
    std::vector<unsigned> claimed;
    std::vector<int> group_of;
    std::vector<unsigned> lifted;

    int index(const Place &place) const {
        return (place.y * problem.width + place.x) * slots + place.slot;
    }

    bool may_shift(const Place &from, Shift shift) const {
        int x = from.x + shift.dx, y = from.y + shift.dy, lane = from.slot % LANES + shift.lanes;
        return x >= 0 && x < problem.width && problem.logic_column[x] && y >= 0 &&
               y < problem.height && problem.logic_row[y] && lane >= 0 && lane < LANES;
    }

    bool claim_own(int group, Shift shift) {
        int stride = problem.groups[group].stride;
        if (!stride || shift.lanes & (stride - 1)) return false;
        lifted[group] = attempt;
        for (int cell : problem.groups[group].cells) {
            Place from = problem.places[cell];
            Place to = {from.x + shift.dx, from.y + shift.dy, from.slot + shift.lanes};
            if (!may_shift(from, shift) || claimed[index(to)] == attempt) return false;
            claimed[index(to)] = attempt;
            moved.push_back({cell, from, to});
        }
        return true;
    }

    // A flip-flop goes with the LUT that feeds it.
    bool claim(int group, Shift shift) {
        if (!claim_own(group, shift)) return false;
        if (problem.feeders.empty()) return true;
        for (int cell : problem.groups[group].cells) {
            const Place &at = problem.places[cell];
            int rider = occupant[index({at.x, at.y, LANES + at.slot % LANES})];
            if (rider != cell && feeds(cell, rider) && lifted[group_of[rider]] != attempt &&
                !claim(group_of[rider], shift))
                return false;
        }
        return true;
    }

    void relocate(Place Moved::*from, Place Moved::*to) {
        for (const Moved &each : moved) occupant[index(each.*from)] = NONE;
        for (const Moved &each : moved) occupant[index(each.*to)] = each.cell;
    }

    bool feeds(int lut, int flip_flop) const {
        return flip_flop != NONE && !problem.feeders.empty() && problem.feeders[flip_flop] == lut;
    }

    static bool clash(int one, int other) { return one && other && one != other; }

    bool is_legal(const Place &place) const {
        const int *tile = &occupant[index({place.x, place.y, 0})];
        const Needs &own = problem.needs[tile[place.slot]];
        if (!own.polarity && !own.bypass && !problem.tile_inputs) return true;
        int inputs = 0, control_inputs = 0;
        for (int slot = 0; slot < slots; slot++) {
            if (tile[slot] == NONE) continue;
            const Needs &other = problem.needs[tile[slot]];
            inputs += other.inputs;
            if (other.controls) control_inputs = other.control_inputs;
            if (slot == place.slot) continue;
            if (clash(own.controls, other.controls) || clash(own.polarity, other.polarity))
                return false;
            if (slot == (place.slot ^ 1) && clash(own.enable, other.enable)) return false;
            if (slot % LANES == place.slot % LANES && own.bypass && other.bypass &&
                !feeds(tile[slot], tile[place.slot]) && !feeds(tile[place.slot], tile[slot]))
                return false;
        }
        return inputs + control_inputs <= problem.tile_inputs;
    }
};
