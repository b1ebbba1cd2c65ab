#include "stats/distance.h"

#include <algorithm>

#include "linalg/routine.h"
#include "linalg/tiles.h"

namespace anygpu {
namespace {

// Rows of `y` that a work-item takes at once. For a few, it is the size that leaves fewest idle. A
// CPU driver builds a small block much sooner.
size_t block_for(const Matrix& y) {
  if (y.device().type == "cpu") return 4;
  const auto cost = [&](size_t block) { return divide_up(y.rows, block) * (block + 1); };
  return y.rows > 256 ? 16 : std::min({size_t{16}, size_t{20}, size_t{8}}, [&](size_t a, size_t b) {
    return cost(a) < cost(b);
  });
}

Routine routine_for(const Matrix& y, const Measure& measure) {
  const bool counts = !measure.is_finite || measure.metric == Metric::canberra;
  return {y,
          "stats/distance.cl",
          usual_group_size,
          {{"METRIC", concat(static_cast<int>(measure.metric))},
           {"COUNTS", counts ? "1" : "0"},
           {"BLOCK", concat(block_for(y))}}};
}

// Of one distance, in the units of work_per_command().
size_t work_of(const Matrix& x, const Measure& measure) {
  const bool is_costly = measure.metric == Metric::minkowski || measure.metric == Metric::canberra;
  return (x.columns + 8) * (is_costly ? 256 : 4) / terms_per_work(x) + 1;
}

// Between launches.
void tell(const Progress& progress, const Matrix& like, size_t done, size_t total) {
  if (done == 0) return;
  like.context()->finish();
  progress(static_cast<double>(done) / static_cast<double>(total));
}

Array measure_all(const Matrix& x, const Matrix& y, const Measure& measure, bool is_packed,
                  const Progress& progress) {
  Array out(x.context(), x.array.layout(), is_packed ? x.rows * (x.rows - 1) / 2 : x.rows * y.rows);
  Routine routine = routine_for(y, measure);
  const size_t groups = routine.groups_for(x.rows) * divide_up(y.rows, block_for(y));
  const size_t work = block_for(y) * work_of(x, measure);
  // What is queued can't be stopped, so a launch is kept to a fraction of a second.
  const size_t budget = size_t{std::max(x.device().compute_units, 1U)}
                        << (x.device().type == "cpu" ? 26 : 28);
  const size_t at_once = divide_up(budget, work * routine.group());
  for (size_t first = 0; first < groups; first += at_once) {
    tell(progress, x, first, groups);
    routine.launch("measure_all", std::min(at_once, groups - first), work, out, x, y, measure.power,
                   is_packed, first);
  }
  return out;
}

Nearest empty_lists(const Matrix& x, size_t count, size_t layers) {
  return {x.another(x.rows, count, layers), {x.context(), {Scalar::i32}, x.rows * count * layers}};
}

}  // namespace

Array distances_within(const Matrix& x, const Measure& measure, const Progress& progress) {
  return measure_all(x, x, measure, true, progress);
}

Matrix distances_between(const Matrix& x, const Matrix& y, const Measure& measure,
                         const Progress& progress) {
  return as_matrix(measure_all(x, y, measure, false, progress), x.rows, y.rows);
}

Nearest nearest_rows(const Matrix& x, const Matrix& y, size_t count, bool skips_own,
                     const Measure& measure, const Progress& progress) {
  Routine routine = routine_for(y, measure);
  const size_t strips = routine.groups_for(x.rows);
  // A few rows would leave the device idle, so layers share out `y`, and their lists are merged.
  const size_t busy_groups = size_t{8} * std::max(x.device().compute_units, 1U);
  const size_t layers = std::max<size_t>(
      std::min(busy_groups / strips, y.rows / std::max<size_t>(16 * count, 128)), 1);
  const size_t reach = divide_up(y.rows, layers);
  // A group lasts milliseconds, and the next launch resumes. On a CPU it also keeps within the
  // turns that Mesa allows.
  const size_t work = work_of(x, measure) + count / 8;
  const size_t budget = size_t{1} << (x.device().type == "cpu" ? 12 : 18);
  const size_t span = std::min(reach, std::max<size_t>(budget / work, 64) / 16 * 16);
  Nearest found = empty_lists(x, count, layers);
  const int64_t own = skips_own ? 0 : -static_cast<int64_t>(x.rows) - 1;
  for (size_t start = 0; start < reach; start += span) {
    tell(progress, x, start, reach);
    routine.launch("find_nearest", strips * layers, span * work, found.distances, found.rows, x, y,
                   measure.power, reach, start, span, own);
  }
  if (layers == 1) return found;
  Nearest merged = empty_lists(x, count, 1);
  Matrix side_by_side = found.distances;
  side_by_side.columns *= layers;
  routine.launch("merge_nearest", strips, side_by_side.columns * 64, merged.distances, merged.rows,
                 side_by_side, found.rows);
  return merged;
}

}  // namespace anygpu
