#include "linalg/product.h"

#include <algorithm>

#include "array/rearrange.h"
#include "array/reduce.h"
#include "linalg/moves.h"
#include "linalg/route.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

bool are_transposes(const Matrix& a, const Matrix& b) {
  return &a.array.buffer() == &b.array.buffer() && a.first == b.first && a.rows == b.columns &&
         a.down == b.across && a.across == b.down && a.layers == 1;
}

// The real or the imaginary parts of a complex matrix in R's order.
Matrix parts_of(const Matrix& z, int64_t which) {
  return {z.array, which, z.rows / 2, z.columns, 2, z.across};
}

// In R's order, with each number as two rows.
Matrix as_pairs(const Matrix& z) {
  Expression values = stored(z.array, Kind::complex);
  if (z.down != 1) values = transposed(values, z.columns);
  return as_matrix(computed(values), 2 * z.rows, z.columns);
}

}  // namespace

void multiply(const Matrix& c, const Matrix& a, const Matrix& b, Into into) {
  // Kernels write down the columns of a result, and a thin one is taken as tall.
  const bool turns = std::min(c.rows, c.columns) <= 2 ? c.rows < c.columns : c.down != 1;
  run_product(turns ? Product{c.t(), b.t(), a, into} : Product{c, a, b.t(), into});
}

void multiply_upper(const Matrix& c, const Matrix& a, const Matrix& b, Into into) {
  run_product({c, a, b.t(), into, true});
}

Matrix product_of(const Matrix& a, const Matrix& b) {
  Matrix c = a.another(a.rows, b.columns, a.layers);
  if (are_transposes(a, b) && c.rows > 1) {
    multiply_upper(c, a, b, Into::replace);
    mirror(c);
  } else {
    multiply(c, a, b);
  }
  return c;
}

// a Re(b) + (i a) Im(b), in which a complex matrix counts as a real one of twice the rows.
Matrix complex_product_of(const Matrix& a, const Matrix& b) {
  const Matrix left = as_pairs(a);
  const Matrix right = {b.array, 0, b.rows, b.columns, 2 * b.down, 2 * b.across};
  Matrix c = a.another(left.rows, b.columns);
  multiply(c, left, copy_of(right));

  const Expression z = stored(left.array, Kind::complex);
  const Expression turned =
      applied("complex", {applied("unary-", {applied("Im", {z})}), applied("Re", {z})});
  Matrix imaginary = right;
  imaginary.first = 1;
  multiply(c, as_matrix(computed(turned), left.rows, left.columns), copy_of(imaginary), Into::add);
  if (are_transposes(a, b)) {
    for (const int64_t which : {0, 1}) mirror(parts_of(c, which));
  }
  return c;
}

bool may_have_lost_na(const Matrix& whole) {
  return whole.is_single() && summarize(whole.as_expression(), Reduction::range).saw_nan;
}

void restore_na(const Matrix& c, const Matrix& a, const Matrix& b) {
  if (!may_have_lost_na(c)) return;
  Routine thin(c, "linalg/thin.cl");
  const size_t work = divide_up(a.columns + std::max(c.rows, c.columns), thin.group()) * 64;
  thin.launch("spread_na", c.rows * c.layers, work, c, a);
  thin.launch("spread_na", c.columns * c.layers, work, c.t(), b.t());
}

}  // namespace anygpu
