#include "linalg/moves.h"

#include <algorithm>

#include "linalg/routine.h"

namespace anygpu {
namespace {

// EACH of moves.cl.
constexpr size_t columns_each = 4;

// `is_in_line` says that the source runs down its columns, if the target does.
template <class... Arguments>
void move(const char* kernel, const Matrix& to, bool is_in_line, const Arguments&... arguments) {
  if (to.size() == 0) return;
  Routine moves(to, "linalg/moves.cl");
  const bool runs_down = (is_in_line && to.down == 1) || to.columns == 1;
  const size_t height = std::min(
      {moves.group(), runs_down ? moves.group() : 16, power_of_two_below(2 * to.rows - 1)});
  const size_t width = moves.group() / height * columns_each;
  moves.launch(kernel, divide_up(to.rows, height) * divide_up(to.columns, width), columns_each * 64,
               height, to, arguments...);
}

}  // namespace

void fill(const Matrix& to, double diagonal, Part part) {
  move("fill_cells", to, true, part, diagonal);
}

void copy(const Matrix& to, const Matrix& from, Part part, int exponent) {
  move("copy_cells", to, from.down == 1, part, from, exponent);
}

Matrix copy_of(const Matrix& from) {
  Matrix result = from.another(from.rows, from.columns);
  copy(result, from);
  return result;
}

void mirror(const Matrix& square) { copy(square, square.t(), Part::under_diagonal); }

void scale_columns(const Matrix& matrix, const Matrix& exponents, Part part) {
  move("scale_cells", matrix, true, part, exponents);
}

void gather_columns(const Matrix& to, const Matrix& from, const Array& columns) {
  move("gather_cells", to, from.down == 1, from, columns);
}

void permute_columns(const Matrix& matrix, const Indices& columns) {
  const Array order = upload_indices(matrix, columns);
  const size_t height = slice_of(matrix.rows);
  const Matrix room = matrix.another(height, matrix.columns);
  for (size_t top = 0; top < matrix.rows; top += height) {
    const Matrix slice = matrix.row_range(top, std::min(height, matrix.rows - top));
    gather_columns(room.row_range(0, slice.rows), slice, order);
    copy(slice, room.row_range(0, slice.rows));
  }
}

// A multiple of 128 keeps a product's tiles whole.
size_t slice_of(size_t count) { return std::min(count, divide_up(count, 1024) * 128); }

std::vector<double> values_of(const Matrix& matrix) {
  std::vector<double> values(matrix.size());
  if (values.empty()) return values;
  const bool is_packed = matrix.down == 1 &&
                         (matrix.columns == 1 || static_cast<size_t>(matrix.across) == matrix.rows);
  const Matrix packed = is_packed ? matrix : copy_of(matrix);
  packed.array.read(static_cast<size_t>(packed.first), {Scalar::f64, values.data(), values.size()});
  return values;
}

}  // namespace anygpu
