#include "linalg/lu.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "array/reduce.h"
#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/routine.h"
#include "linalg/triangular.h"

namespace anygpu {
namespace {

// On an H100, one group takes a panel of this many rows in less time than the launches of several.
constexpr size_t one_group_rows = 512;

// L U is the rows `order` of a matrix. Any `sides` are eliminated along with it.
class Elimination {
 public:
  explicit Elimination(const Matrix& a, const std::vector<Matrix>& sides = {})
      : routine_(a, "linalg/lu.cl", 128),
        most_groups_(size_t{2} * std::max(a.device().compute_units, 1U)),
        pivots_(a.context(), {Scalar::i32}, routine_.panel()),
        offers_(a.context(), {Scalar::i32}, 2 * most_groups_),
        sizes_(a.context(), a.array.layout(), 2 * most_groups_) {
    size_t width = a.columns;
    for (const Matrix& side : sides) width += side.columns;
    // A last column numbers the rows, and moves with them.
    whole_ = a.another(a.rows, width + 1);
    std::vector<double> numbers(a.rows);
    std::iota(numbers.begin(), numbers.end(), 0);
    whole_.array.write(a.rows * width, {Scalar::f64, numbers.data(), numbers.size()});
    factors_ = whole_.column_range(0, a.columns);
    sides_ = whole_.column_range(a.columns, width - a.columns);
    copy(factors_, a);
    size_t left = 0;
    for (const Matrix& side : sides) {
      copy(sides_.column_range(left, side.columns), side);
      left += side.columns;
    }
    eliminate(0, a.columns, sides_.columns);
    for (const double row : values_of(whole_.column(width))) {
      order_.push_back(static_cast<int32_t>(row));
    }
  }

  // What is left to do to them is to solve with U.
  const Matrix& sides() const { return sides_; }
  const Matrix& factors() const { return factors_; }
  const Indices& order() const { return order_; }
  Triangle lower() const { return {factors_, false, true}; }
  Triangle upper() const { return {factors_, true}; }

  // These replace `b` by its product with the inverse of L U, or with that one's transpose.
  void solve(const Matrix& b) const {
    solve_triangular(lower(), b);
    solve_triangular(upper(), b);
  }
  void solve_transposed(const Matrix& b) const {
    solve_triangular(upper().t(), b);
    solve_triangular(lower().t(), b);
  }

 private:
  // The `extra` columns after these follow their changes.
  void eliminate(size_t first, size_t count, size_t extra) {
    const Matrix a = whole_.from(first, first).column_range(0, count + extra);
    const bool is_panel = count <= routine_.panel();
    const size_t half = is_panel ? count : first_half(count, routine_.panel());
    is_panel ? eliminate_panel(first, count) : eliminate(first, half, 0);
    const Matrix beside = a.block(0, half, half, a.columns - half);
    solve_triangular({a.block(0, 0, half, half), false, true}, beside);
    multiply(a.from(half, half), a.block(half, 0, a.rows - half, half), beside, Into::subtract);
    if (!is_panel) eliminate(first + half, count - half, extra);
  }

  void eliminate_panel(size_t first, size_t count) {
    const Matrix panel = whole_.from(first, first).column_range(0, count);
    const size_t groups =
        panel.rows <= one_group_rows ? 1 : std::min(routine_.groups_for(panel.rows), most_groups_);
    routine_.launch_steps("eliminate", groups, panel, pivots_, sizes_, offers_);
    routine_.launch("raise_pivots", routine_.groups_for(whole_.columns * routine_.panel()), 256,
                    whole_.from(first, 0), pivots_, count);
  }

  Routine routine_;
  size_t most_groups_;
  Array pivots_;
  Array offers_;
  Array sizes_;
  Matrix whole_;
  Matrix factors_;
  Matrix sides_;
  Indices order_;
};

// Of a square matrix that is the whole of its array.
double one_norm(const Matrix& whole) {
  const Expression sizes = applied("abs", {whole.as_expression()});
  const Summary sums =
      summarize(margin_sums(sizes, whole.rows, whole.down != 1, false, false), Reduction::range);
  if (sums.saw_na || sums.saw_nan) throw Declined();
  return sums.second;
}

double sum_of_sizes(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::fabs(value);
  return sum;
}

// Two columns of numbers in (-1, 1), the same on every run.
Matrix probes_for(const Matrix& a) {
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<double> values(2 * a.rows);
  for (double& value : values) value = static_cast<double>(random()) / 0x1p30 - 1;
  return a.with_values(std::move(values), a.rows);
}

// Whether the 1-norm of the inverse is at most `limit`. `x` has the solutions for the probes.
bool inverse_is_within(const Elimination& lu, std::vector<double> x, double limit) {
  const Matrix& like = lu.factors();
  const size_t n = like.rows;
  // Those of random vectors are about as large as the norm, or larger. The chance that both are
  // under a thousandth of it is near one in a million.
  if (sum_of_sizes(x) * 1000 <= limit) return true;
  if (!std::isfinite(sum_of_sizes(x))) return false;

  // Hager's method climbs to the column of the inverse that has the largest sum.
  x.resize(n);
  double largest = 0;
  for (int turn = 0; turn < 4; ++turn) {
    for (double& value : x) value = value < 0 ? -1 : 1;
    Matrix probe = like.with_values(x, n);
    lu.solve_transposed(probe);
    x = values_of(probe);
    if (!std::isfinite(sum_of_sizes(x))) return false;
    const auto steepest = std::max_element(
        x.begin(), x.end(), [](double a, double b) { return std::fabs(a) < std::fabs(b); });
    std::fill(x.begin(), x.end(), 0);
    *steepest = 1;
    probe = like.with_values(x, n);
    lu.solve(probe);
    x = values_of(probe);
    const double sum = sum_of_sizes(x);
    if (!(sum <= limit)) return false;
    if (sum <= largest) break;
    largest = sum;
  }
  return true;
}

}  // namespace

// R's own estimate may differ from ours by a small factor, so what is near the limit is left to it.
// In singles, a matrix is singular sooner than R's doubles would find it so.
double most_condition(const Matrix& like, double tolerance) {
  if (tolerance <= 0) return std::numeric_limits<double>::max();
  return 1 / std::max(4 * tolerance, like.is_single() ? like.epsilon() / 2 : 0);
}

Determinant determinant_of(const Matrix& a) {
  const Elimination lu(a);
  Determinant result = {0, 1};
  for (const double pivot : checked_diagonal(lu.factors(), false)) {
    if (pivot == 0) return {-std::numeric_limits<double>::infinity(), 1};
    result.log_size += std::log(std::fabs(pivot));
    if (pivot < 0) result.sign = -result.sign;
  }
  Indices order = lu.order();
  for (size_t i = 0; i < order.size(); ++i) {
    for (; static_cast<size_t>(order[i]) != i; result.sign = -result.sign) {
      std::swap(order[i], order[static_cast<size_t>(order[i])]);
    }
  }
  return result;
}

Matrix solution_of(const Matrix& a, const Matrix& b, double tolerance) {
  const double limit = most_condition(a, tolerance) / one_norm(a);
  const Elimination lu(a, {b, probes_for(a)});
  solve_triangular(lu.upper(), lu.sides());
  checked_diagonal(lu.factors(), true);
  if (!inverse_is_within(lu, values_of(lu.sides().from(0, b.columns)), limit)) throw Declined();
  return copy_of(lu.sides().column_range(0, b.columns));
}

Matrix inverse_of(const Matrix& a, double tolerance) {
  const Elimination lu(a);
  checked_diagonal(lu.factors(), true);
  Matrix x = inverse_of_lower(lu.lower());
  solve_triangular(lu.upper(), x);
  Indices places(a.rows);
  for (size_t i = 0; i < a.rows; ++i) {
    places[static_cast<size_t>(lu.order()[i])] = static_cast<int32_t>(i);
  }
  permute_columns(x, places);
  if (!(one_norm(a) * one_norm(x) <= most_condition(a, tolerance))) throw Declined();
  return x;
}

}  // namespace anygpu
