// tools/sanitize puts this into guard(). R then collects garbage at every allocation that anygpu's
// compiled code makes, and now and then elsewhere. gctorture() throughout would take days.
#pragma once

#include <Rcpp/Lightest>
#include <utility>

extern "C" void R_gc_torture(int gap, int wait, Rboolean inhibit);

namespace torture {

constexpr int usual_gap = 10007;
inline int gap = usual_gap;

// Collects after `wait` allocations, and then after each `every`. It gives the former gap.
inline int pace(int every, int wait) {
  R_gc_torture(every, wait, FALSE);
  return std::exchange(gap, every);
}

// A collection takes milliseconds, so a way in that a loop has worn is only sampled.
template <class Body>
auto run(Body body) {
  static unsigned entries = 0;
  if (++entries > 300 && entries % 251 != 0) return body();
  const struct Restore {
    int previous;
    ~Restore() { pace(previous, previous); }
  } restore{pace(1, 1)};
  return body();
}

// R's own code is not on trial, and one collection shows what its caller left unprotected.
inline SEXP eval(SEXP call, SEXP environment) {
  const int previous = pace(usual_gap, gap);
  SEXP result = Rf_eval(call, environment);
  pace(previous, previous);
  return result;
}

}  // namespace torture

#define Rf_eval torture::eval
