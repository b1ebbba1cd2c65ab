#include <Rcpp.h>

#include <anygpu.hpp>

// `plate` is a SEXP because an Rcpp::NumericMatrix would bring a device array to the host.
// [[Rcpp::export]]
SEXP run_steps(SEXP kernel, SEXP plate, int rows, int columns, int steps, double rate) {
  const anygpu::Kernel step(kernel);
  const auto cells = anygpu::Range().global({rows, columns});
  // Arrays are values, so the caller's plate never changes. After its first update, each of these
  // has a buffer of its own, and no step copies anything.
  anygpu::Array now(plate);
  anygpu::Array next = now;
  for (int i = 0; i < steps; ++i) {
    Rcpp::checkUserInterrupt();
    step(cells, anygpu::inplace(next), now, rate);
    swap(now, next);
  }
  return now.to_r();
}
