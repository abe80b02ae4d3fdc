// Arithmetic that gives the same bits everywhere, which the C library's does not promise.
#pragma once
#include <cstdint>

// About exp(-x), for x >= 0.
inline double decay(double x) {
    if (x > 200) return 0;
    double y = 1 - x / 256;
    for (int squaring = 0; squaring < 8; squaring++) y *= y;
    return y;
}

class Random {
  public:
    explicit Random(uint64_t seed) : state(seed) {}
    int below(int count) { return next() * count >> 32; }
    double fraction() { return next() / 4294967296.0; }

  private:
    uint64_t state;

    uint64_t next() {
        state = state * 6364136223846793005u + 1442695040888963407u;
        return state >> 32;
    }
};
