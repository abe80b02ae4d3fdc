#pragma once
#include <cstdlib>
#include <ctime>
inline double tune(const char *name, double value) { const char *t = getenv(name); return t ? atof(t) : value; }
