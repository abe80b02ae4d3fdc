// The orders in which a LUT's signals may take its pins, of which D is by far the fastest.
#pragma once
#include <algorithm>
#include <array>
#include <map>

#include "netlist.h"

// By input of the logic, the pin that takes its signal.
using Order = std::array<int, 4>;

inline const std::vector<Order> &all_orders() {
    static std::vector<Order> orders;
    Order order = {0, 1, 2, 3};
    if (orders.empty()) do
            orders.push_back(order);
        while (std::next_permutation(order.begin(), order.end()));
    return orders;
}

// A carry cell's LUT says whether the carry passes. If not, its first four rows, read by A and B
// alone, say what to carry. Returns the LUT's content in that order, or -1 if none serves both.
inline int carry_content(int table, int carries, int used, const Order &order) {
    int content = 0, known = 0;
    auto need = [&](int row, int bit) {
        bool agrees = !(known >> row & 1) || (content >> row & 1) == bit;
        return known |= 1 << row, content |= bit << row, agrees;
    };
    for (int levels = 0; levels < 16; levels++) {
        if ((levels | used) != 15) continue;  // A pin with no net reads 1.
        int row = 0, passes = table >> levels & 1;
        for (int input = 0; input < 4; input++) row |= (levels >> input & 1) << order[input];
        if (!need(row, passes)) return -1;
        if (!passes && carries >= 0 && !need(row & 3, carries >> levels & 1)) return -1;
    }
    return content;
}

inline int used_inputs(const Cell &cell) {
    int used = 0;
    for (int pin = 0; pin < Cell::INPUTS; pin++) used |= (cell.pins[pin].net != NO_NET) << pin;
    return used;
}

// A bit for each of `all_orders`.
inline int carry_orders(int table, int carries, int used) {
    static std::map<std::array<int, 3>, int> known;
    auto [found, is_new] = known.emplace(std::array{table, carries, used}, 0);
    for (size_t i = 0; is_new && i < all_orders().size(); i++)
        found->second |= (carry_content(table, carries, used, all_orders()[i]) >= 0) << i;
    return found->second;
}

inline int orders_of(const Cell &cell) {
    if (cell.kind == Cell::CARRY) return carry_orders(cell.table, cell.carries, used_inputs(cell));
    return cell.kind == Cell::LUT ? (1 << 24) - 1 : 0;
}
