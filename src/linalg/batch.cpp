#include "linalg/batch.h"

#include <algorithm>

#include "array/reduce.h"
#include "linalg/lu.h"
#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {

Solutions solve_layers(const Matrix& a, const Matrix& b, double tolerance) {
  const size_t n = a.rows;
  const size_t width = 2 * n + b.columns;
  Solutions solved = {a.another(n, b.columns == 0 ? n : b.columns, a.layers), {}};
  const Matrix conditions = a.another(a.layers, 1);
  Routine batch(a, "batch.cl", 128);
  const size_t team = std::min(batch.group(), power_of_two_below(2 * n - 1));
  // So many at a time that the workspace is smaller than the operands.
  const size_t at_once = divide_up(a.layers, 3);
  const Matrix room = a.another(n, width, at_once);
  for (size_t first = 0; first < a.layers; first += at_once) {
    const size_t count = std::min(at_once, a.layers - first);
    batch.launch("solve_layers", batch.groups_for(count * team), n * n * width / team * 16 + 256,
                 solved.x.layer_range(first, count), conditions.from(first, 0), room,
                 a.layer_range(first, count), b.layer_range(first, count), count, team);
  }
  const double most = most_condition(a, tolerance);
  const Summary worst = summarize(conditions.as_expression(), Reduction::range);
  if (!worst.saw_nan && !worst.saw_na && worst.second <= most) return solved;
  const std::vector<double> each = values_of(conditions);
  for (size_t layer = 0; layer < each.size(); ++layer) {
    if (!(each[layer] <= most)) solved.doubtful.push_back(layer);
  }
  return solved;
}

}  // namespace anygpu
