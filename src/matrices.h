// R values as the operands of linear algebra.
#pragma once

#include <map>

#include "boundary.h"
#include "linalg/matrix.h"

namespace anygpu {

// The values of some operands in one type: single, real, or with `allows_complex`, complex.
class Matrices {
 public:
  explicit Matrices(const std::vector<SEXP>& values, std::string_view job = {},
                    bool allows_complex = false);

  Kind type() const { return type_; }
  // Operand `i` in this shape. A lazy transpose is not computed, but seen through.
  Matrix shaped(size_t i, size_t rows, size_t columns, size_t layers = 1);
  // In its own shape: a vector is a column, and a third dimension counts layers.
  Matrix operator[](size_t i);
  // The first two, with as many layers each: a lone one stands for all.
  std::pair<Matrix, Matrix> layered_pair();

  // A vector with no attributes, whose warnings are those of the operands. Not protected.
  SEXP result(const Matrix& whole) const;
  // For a result that is not on the device.
  void sound_alarms() { alarms_.sound(); }

 private:
  std::vector<SEXP> values_;
  std::vector<Expression> operands_;
  std::map<const Node*, Expression> coerced_;
  Kind type_ = Kind::logical;
  Alarms alarms_;
};

// Side `d` of an array; 0 if it has no such.
size_t side_of(SEXP x, R_xlen_t d);

}  // namespace anygpu
