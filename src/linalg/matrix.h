// A view of an array of singles or doubles as a matrix, or as several layers of one shape. Parts
// and transposes are views too, so each algorithm is written for one orientation.
#pragma once

#include <cstdint>
#include <vector>

#include "array/expression.h"

namespace anygpu {

struct Matrix {
  Array array;
  int64_t first = 0;
  size_t rows = 0;
  size_t columns = 0;
  // The steps to the next row, column and layer.
  int64_t down = 1;
  int64_t across = 0;
  int64_t behind = 0;
  size_t layers = 1;

  const std::shared_ptr<Context>& context() const { return array.context(); }
  const Device& device() const { return context()->device(); }
  bool is_single() const { return array.layout().scalar == Scalar::f32; }
  size_t value_bytes() const { return array.layout().bytes(1); }
  size_t size() const { return rows * columns; }
  // The distance from 1 to the next number.
  double epsilon() const;

  Matrix t() const;
  Matrix block(size_t top, size_t left, size_t height, size_t width) const;
  // From this cell to the last.
  Matrix from(size_t top, size_t left) const {
    return block(top, left, rows - top, columns - left);
  }
  Matrix row_range(size_t top, size_t height) const { return block(top, 0, height, columns); }
  Matrix column_range(size_t left, size_t width) const { return block(0, left, rows, width); }
  Matrix column(size_t j) const { return column_range(j, 1); }
  Matrix layer_range(size_t start, size_t count) const;
  // As a column.
  Matrix diagonal() const;
  Matrix upside_down() const;

  // These are on the same device, and have the same type. The values are left unset.
  Matrix another(size_t height, size_t width, size_t depth = 1) const;
  Matrix with_values(std::vector<double> values, size_t height) const;

  // It must be the whole of its array.
  Expression as_expression() const;
};

// In R's order. Throws Declined if the device can't take a matrix of this size.
Matrix as_matrix(Array array, size_t rows, size_t columns, size_t layers = 1);

using Indices = std::vector<int32_t>;

Array upload_indices(const Matrix& like, Indices indices);

}  // namespace anygpu
