// Places for the cells that a change of the logic has added.
#pragma once
#include "../anneal/grid.h"
#include "design.h"

inline bool take_nearest_place(const Design &design, Grid &grid, int group) {
    for (int distance = 0; distance < design.width + design.height; distance++)
        for (int dx = -distance; dx <= distance; dx++)
            for (int dy : {distance - abs(dx), abs(dx) - distance})
                for (int lane = 0; lane < LANES; lane++)
                    if (grid.insert(group, {dx, dy, lane})) return true;
    return false;
}

// Returns whether all have found room. The widest go first, as the gaps are small.
inline bool place_new_cells(Design design) {
    Grid grid(design);
    for (int stride = LANES; stride; stride /= 2)
        for (size_t group = 0; group < design.groups.size(); group++)
            if (design.groups[group].is_new && design.groups[group].stride == stride &&
                !take_nearest_place(design, grid, group))
                return false;
    design.settle();
    return true;
}
