#include "linalg/batch.h"

#include <algorithm>

#include "array/reduce.h"
#include "linalg/lu.h"
#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// As doubles and with the kernel's other arrays, these fit in the 32 KB that any device has.
constexpr size_t near_room = 3328;

}  // namespace

Solutions solve_layers(const Matrix& a, const Matrix& b, double tolerance) {
  const size_t n = a.rows;
  // One column more puts neighbouring teams in different banks of local memory.
  const size_t cells = n * (2 * n + b.columns + 1);
  // The kernel counts them in an int.
  if (cells > size_t{1} << 30) throw Declined();
  const bool is_near = cells <= near_room;
  Solutions solved = {a.another(n, b.columns == 0 ? n : b.columns, a.layers), {}};
  const Matrix conditions = a.another(a.layers, 1);
  Routine batch(a, "linalg/batch.cl", usual_group_size,
                {{"ROOM", concat(is_near ? near_room : 0)}});
  const size_t height = std::min(batch.group(), power_of_two_below(2 * n - 1));
  const size_t team = std::max(height, batch.group() / power_of_two_below(near_room / cells));
  // So many at a time that the workspace is smaller than the operands.
  const size_t at_once = is_near ? a.layers : divide_up(a.layers, 4);
  const Matrix room = a.another(is_near ? 0 : cells, at_once);
  for (size_t first = 0; first < a.layers; first += at_once) {
    const size_t count = std::min(at_once, a.layers - first);
    batch.launch("solve_layers", batch.groups_for(count * team), n * cells / team * 16 + 256,
                 solved.x.layer_range(first, count), conditions.from(first, 0), room.array,
                 a.layer_range(first, count), b.layer_range(first, count), count, team, height);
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
