#include "stats/centres.h"

#include <algorithm>

#include "linalg/routine.h"

namespace anygpu {

std::vector<double> cluster_sums(const Matrix& x, const Array& clusters, size_t count) {
  // As doubles, a group's totals just fit in the 32 KB that any device has.
  constexpr size_t group = 32;
  constexpr size_t slots = 120;
  Routine routine(x, "stats/centres.cl", group, {{"SLOTS", concat(slots)}});
  const size_t cells = count * (x.columns + 1);
  const size_t lines = divide_up(count, slots) * (x.columns + 1);
  // Enough to fill a device, and to keep a part's counts exact in singles.
  const size_t wanted = size_t{7} * x.device().compute_units / lines;
  const size_t parts =
      std::max(std::min(wanted, x.rows / 1024), divide_up(x.rows, size_t{1} << 20));
  const Matrix sums = x.another(count, x.columns + 1, parts);
  routine.launch("sum_clusters", lines * parts, routine.groups_for(x.rows / parts) * 16 + 1024,
                 sums, x, clusters, parts);
  std::vector<double> shares(cells * parts);
  sums.array.read(0, {Scalar::f64, shares.data(), shares.size()});
  std::vector<double> totals(cells);
  for (size_t first = 0; first < shares.size(); first += cells) {
    for (size_t i = 0; i < cells; ++i) totals[i] += shares[first + i];
  }
  return totals;
}

}  // namespace anygpu
