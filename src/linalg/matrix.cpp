#include "linalg/matrix.h"

#include <algorithm>
#include <limits>

namespace anygpu {
namespace {

int64_t steps(size_t count, int64_t step) { return static_cast<int64_t>(count) * step; }

Matrix in_order(Array array, size_t rows, size_t columns, size_t layers) {
  return {std::move(array), 0, rows, columns, 1, steps(rows, 1), steps(rows * columns, 1), layers};
}

}  // namespace

double Matrix::epsilon() const {
  return is_single() ? std::numeric_limits<float>::epsilon()
                     : std::numeric_limits<double>::epsilon();
}

Matrix Matrix::t() const { return {array, first, columns, rows, across, down, behind, layers}; }

Matrix Matrix::block(size_t top, size_t left, size_t height, size_t width) const {
  const int64_t corner = first + steps(top, down) + steps(left, across);
  return {array, corner, height, width, down, across, behind, layers};
}

Matrix Matrix::layer_range(size_t start, size_t count) const {
  return {array, first + steps(start, behind), rows, columns, down, across, behind, count};
}

Matrix Matrix::diagonal() const {
  return {array, first, std::min(rows, columns), 1, down + across};
}

Matrix Matrix::upside_down() const {
  return {array, first + steps(rows - 1, down), rows, columns, -down, across, behind, layers};
}

Matrix Matrix::another(size_t height, size_t width, size_t depth) const {
  Array room(context(), array.layout(), std::max<size_t>(height * width * depth, 1));
  return in_order(std::move(room), height, width, depth);
}

Matrix Matrix::with_values(std::vector<double> values, size_t height) const {
  Matrix result = another(height, values.size() / height);
  result.array.write(0, {Scalar::f64, values.data(), values.size()});
  return result;
}

Expression Matrix::as_expression() const {
  return stored(array, is_single() ? Kind::single : Kind::real);
}

Matrix as_matrix(Array array, size_t rows, size_t columns, size_t layers) {
  const Device& device = array.context()->device();
  // Mesa's software driver ends a work-item's loops after 65535 turns, and bisection takes 32 for
  // each row of a matrix twice this size. Elsewhere, a side and a tile must fit in an int.
  const bool ends_loops = device.type == "cpu" && device.platform == "rusticl";
  const size_t longest = ends_loops ? 400 : std::numeric_limits<int32_t>::max() - (size_t{1} << 24);
  if (std::max(rows, columns) > longest) throw Declined();
  return in_order(std::move(array), rows, columns, layers);
}

Array upload_indices(const Matrix& like, Indices indices) {
  Array result(like.context(), {Scalar::i32}, indices.size());
  result.write(0, {Scalar::i32, indices.data(), indices.size()});
  return result;
}

}  // namespace anygpu
