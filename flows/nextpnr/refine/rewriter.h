// What every pass that changes the logic works with.
#pragma once
#include "cones.h"

class Rewriter {
  public:
    // A LUT is worth `lut_ps` of the period.
    Rewriter(Netlist &netlist, Arrivals &timing, float lut_ps)
        : netlist(netlist), timing(timing), cones(netlist, timing), mapper(timing), lut_ps(lut_ps) {
    }

  protected:
    Netlist &netlist;
    Arrivals &timing;
    Cones cones;
    Mapper mapper;
    float lut_ps;
};
