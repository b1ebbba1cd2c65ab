// Matrix products. Each operand has a step of one either down or across.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

enum class Into { replace, add, subtract };

// c = a b'. With `is_upper`, what lies under the diagonal of `c` may be spoilt or left alone.
struct Product {
  Matrix c;
  Matrix a;
  Matrix b;
  Into into = Into::replace;
  bool is_upper = false;

  size_t depth() const { return a.columns; }
};

// c = a b, layer by layer.
void multiply(const Matrix& c, const Matrix& a, const Matrix& b, Into into = Into::replace);
// The same, for the upper triangle of `c`.
void multiply_upper(const Matrix& c, const Matrix& a, const Matrix& b, Into into);

// A new matrix, which is exactly symmetric if `b` is the transpose of `a`.
Matrix product_of(const Matrix& a, const Matrix& b);
// The same for complex matrices, each given as the view that it would have if it were real.
Matrix complex_product_of(const Matrix& a, const Matrix& b);

// Whether a matrix that is the whole of its array is in singles, and has any NaN.
bool may_have_lost_na(const Matrix& whole);
// Gives a product in singles an NA wherever its row of `a` or its column of `b` has one.
void restore_na(const Matrix& c, const Matrix& a, const Matrix& b);

}  // namespace anygpu
