#include "linalg/triangular.h"

#include <algorithm>
#include <cmath>

#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

Routine routine_for(const Matrix& like) { return {like, "linalg/triangular.cl"}; }

// Of `b`, only `full_columns` and then a lower triangle are not 0.
void substitute(Routine& routine, const Triangle& triangle, const Matrix& whole_b,
                size_t full_columns) {
  const Matrix& t = triangle.matrix;
  const Matrix b = whole_b.column_range(0, std::min(whole_b.columns, full_columns + t.rows));
  if (t.rows <= routine.panel()) {
    const bool turns = triangle.is_upper;
    return routine.launch("substitute", divide_up(b.columns, routine.panel()), 512,
                          turns ? b.upside_down() : b,
                          turns ? t.upside_down().t().upside_down().t() : t, triangle.is_unit);
  }
  const size_t half = first_half(t.rows, routine.panel());
  // The first and the count of the rows that are solved first, and of the rest.
  std::pair<size_t, size_t> early = {0, half};
  std::pair<size_t, size_t> late = {half, t.rows - half};
  if (triangle.is_upper) std::swap(early, late);
  const auto solve = [&](std::pair<size_t, size_t> rows, size_t full) {
    const Matrix part = t.block(rows.first, rows.first, rows.second, rows.second);
    substitute(routine, {part, triangle.is_upper, triangle.is_unit},
               b.row_range(rows.first, rows.second), full);
  };
  solve(early, full_columns);
  const size_t width = std::min(b.columns, full_columns + early.second);
  multiply(b.block(late.first, 0, late.second, width),
           t.block(late.first, early.first, late.second, early.second),
           b.block(early.first, 0, early.second, width), Into::subtract);
  solve(late, width);
}

// `a` is some rows of the factor, from the diagonal to the last column.
void factor_rows(Routine& routine, const Matrix& a) {
  if (a.rows <= routine.panel()) {
    const Matrix lower = a.column_range(0, a.rows).t();
    routine.launch("factor_block", 1, 512, lower);
    return substitute(routine, {lower, false}, a.from(0, a.rows), a.columns);
  }
  const size_t half = first_half(a.rows, routine.panel());
  factor_rows(routine, a.row_range(0, half));
  const Matrix done = a.block(0, half, half, a.columns - half);
  multiply_upper(a.from(half, half), done.column_range(0, a.rows - half).t(), done, Into::subtract);
  factor_rows(routine, a.from(half, half));
}

}  // namespace

void solve_triangular(const Triangle& triangle, const Matrix& b) {
  if (b.size() == 0) return;
  Routine routine = routine_for(b);
  substitute(routine, triangle, b, b.columns);
}

Matrix inverse_of_lower(const Triangle& triangle) {
  Matrix inverse = triangle.matrix.another(triangle.matrix.rows, triangle.matrix.rows);
  fill(inverse, 1);
  Routine routine = routine_for(inverse);
  substitute(routine, triangle, inverse, 0);
  return inverse;
}

Matrix cholesky(const Matrix& a) {
  Matrix factor = copy_of(a);
  Routine routine = routine_for(a);
  factor_rows(routine, factor);
  fill(factor, 0, Part::under_diagonal);
  // Rounding decides whether a pivot this small is positive, so R's own must.
  const double least = 8 * std::sqrt(a.rows) * a.epsilon();
  const std::vector<double> roots = checked_diagonal(factor, true);
  const std::vector<double> whole = values_of(a.diagonal());
  for (size_t j = 0; j < a.rows; ++j) {
    if (roots[j] * roots[j] <= least * whole[j]) throw Declined();
  }
  return factor;
}

Matrix inverse_from_cholesky(const Matrix& factor) {
  checked_diagonal(factor, true);
  const Matrix inverse = inverse_of_lower({factor.t(), false});
  return product_of(inverse.t(), inverse);
}

std::vector<double> checked_diagonal(const Matrix& matrix, bool needs_nonzero) {
  std::vector<double> diagonal = values_of(matrix.diagonal());
  for (const double value : diagonal) {
    if (!std::isfinite(value) || (needs_nonzero && value == 0)) throw Declined();
  }
  return diagonal;
}

}  // namespace anygpu
