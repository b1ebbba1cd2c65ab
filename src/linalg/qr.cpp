#include "linalg/qr.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// A panel's reflectors go at once to the rest of its block, and a block's to all later columns.
constexpr size_t block_size = 256;
// On an H100, one group takes a panel of this many rows in less time than the launches of several.
constexpr size_t one_group_rows = 384;

class Householder {
 public:
  Householder(const Matrix& a, double tolerance)
      : routine_(a, "linalg/qr.cl"),
        most_groups_(size_t{4} * std::max(a.device().compute_units, 1U)),
        facts_(a.another(2, a.columns)),
        state_(a.context(), a.array.layout(), 2 * (most_groups_ + 1) * routine_.panel()),
        may_set_aside_(tolerance > 0),
        result_{{a.another(a.rows, a.columns), a.another(std::min(a.rows, a.columns), 1)},
                Indices(a.columns),
                a.columns} {
    std::iota(result_.order.begin(), result_.order.end(), 0);
    routine_.launch("scale_column", a.columns, routine_.groups_for(a.rows) * 64, matrix(), facts_,
                    a, tolerance);
    for (const double fact : values_of(facts_)) {
      if (std::isnan(fact)) throw Declined();
    }
  }

  Decomposition finish() {
    while (done_ < steps()) factor_block();
    scale_columns(matrix(), facts_, Part::upper);
    result_.rank = std::min(result_.rank, steps());
    return result_;
  }

 private:
  const Matrix& matrix() const { return result_.q.stored; }
  size_t steps() const { return result_.q.count(); }

  // Gives the columns from `left` to `right` the reflectors from `first` to `end`.
  void update(size_t first, size_t end, size_t left, size_t right) const {
    const Matrix columns = matrix().block(first, left, matrix().rows - first, right - left);
    reflect(result_.q.range(first, end - first), columns, true);
  }

  // It ends early if it sets columns aside.
  void factor_block() {
    const size_t start = done_;
    const size_t columns = matrix().columns;
    const size_t end = std::min(start + block_size, steps());
    while (done_ < end) {
      const bool is_live = done_ < result_.rank;
      const size_t stop = std::min({done_ + routine_.panel(), end, is_live ? result_.rank : end});
      const std::vector<double> heads = factor_panel(stop - done_, is_live && may_set_aside_);
      if (std::any_of(heads.begin(), heads.end(), [](double head) { return head < 0; })) {
        update(start, done_, end, columns);
        return set_aside(heads);
      }
      update(done_, stop, stop, end);
      done_ = stop;
    }
    update(start, end, end, columns);
  }

  // Gives the heads, if columns may be set aside.
  std::vector<double> factor_panel(size_t width, bool may_set_aside) {
    const Matrix panel = matrix().from(done_, done_).column_range(0, width);
    const Matrix heads = result_.q.heads.row_range(done_, width);
    // Each group reads what all have left, so their number is kept near the root of the rows.
    const auto root = static_cast<size_t>(std::sqrt(panel.rows));
    const size_t groups = panel.rows <= one_group_rows
                              ? 1
                              : std::min({divide_up(panel.rows, 128), root, most_groups_});
    routine_.launch_steps("reflect_panel", groups, panel, heads, facts_.from(0, done_), state_,
                          may_set_aside);
    return may_set_aside ? values_of(heads) : std::vector<double>();
  }

  // Moves the panel's columns whose heads are negative to the end, and finishes with the others.
  void set_aside(const std::vector<double>& heads) {
    const size_t columns = matrix().columns;
    Indices moves(columns - done_);
    std::iota(moves.begin(), moves.end(), 0);
    std::stable_partition(moves.begin(), moves.end(), [&](size_t column) {
      return column >= heads.size() || heads[column] >= 0;
    });
    permute_columns(matrix().from(0, done_), moves);
    permute_columns(facts_.from(0, done_), moves);
    const Indices old = result_.order;
    for (size_t j = 0; j < moves.size(); ++j) {
      result_.order[done_ + j] = old[done_ + static_cast<size_t>(moves[j])];
    }
    std::vector<double> kept;
    std::copy_if(heads.begin(), heads.end(), std::back_inserter(kept),
                 [](double head) { return head >= 0; });
    const size_t aside = heads.size() - kept.size();
    if (!kept.empty()) result_.q.heads.array.write(done_, {Scalar::f64, kept.data(), kept.size()});
    update(done_, done_ + kept.size(), done_ + kept.size(), columns - aside);
    done_ += kept.size();
    result_.rank -= aside;
  }

  Routine routine_;
  size_t most_groups_;
  Matrix facts_;
  Array state_;
  bool may_set_aside_;
  Decomposition result_;  // until the end, `rank` counts the columns that are not set aside
  size_t done_ = 0;
};

}  // namespace

Decomposition decompose_qr(const Matrix& a, double tolerance) {
  // Rounding leaves up to this much of an aliased column. In singles that is more than R's default
  // tolerance, so R must judge any column that is no larger.
  const double noise = a.is_single() && tolerance > 0 ? 1024 * a.epsilon() : 0;
  Decomposition found = Householder(a, std::max(tolerance, noise)).finish();
  const bool has_aliases =
      found.rank < found.q.count() || !std::is_sorted(found.order.begin(), found.order.end());
  if (tolerance < noise && has_aliases) throw Declined();
  return found;
}

}  // namespace anygpu
