#include "linalg/band.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/merge.h"
#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// LAPACK takes about as long over this many rows as a merge's transfers and launches do.
constexpr size_t small_size = 48;

std::vector<double> joined(std::vector<double> first, const std::vector<double>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Divider {
 public:
  Divider(Band band, const Matrix& left, const Matrix& right, const SmallSolver& solver)
      : band_(std::move(band)), left_(left), right_(right), solver_(solver) {}

  // A symmetric band is its two halves, less a little at the cut, and a matrix of rank one.
  std::vector<double> eigen(size_t first, size_t count) {
    if (count <= small_size) return solve_small(first, count, count);
    const size_t half = count / 2;
    const double link = band_.beside[first + half - 1];
    band_.diagonal[first + half - 1] -= std::fabs(link);
    band_.diagonal[first + half] -= std::fabs(link);
    std::vector<double> values = eigen(first, half);
    values = joined(values, eigen(first + half, count - half));
    const Basis basis = {right_.block(first, first, count, count), half, half};
    const double root = std::sqrt(std::fabs(link));
    return merge_eigen(values, z_of(basis, root, std::copysign(root, link)), basis);
  }

  // Any other is the rows above and below its middle one. Those above have a column more.
  std::vector<double> singular(size_t first, size_t rows, size_t columns) {
    if (rows <= small_size) return solve_small(first, rows, columns);
    const size_t half = rows / 2;
    const size_t joint = first + half;
    std::vector<double> values = singular(first, half, half + 1);
    values.push_back(0);
    values = joined(values, singular(joint + 1, rows - half - 1, columns - half - 1));
    if (left_.array) fill(left_.block(joint, joint, 1, 1), 1);
    const Basis left = {left_.block(first, first, rows, rows), half + 1, half + 1};
    const Basis right = {right_.block(first, first, columns, columns), half + 1, half + 1};
    const std::vector<double> z = z_of(right, band_.diagonal[joint], band_.beside[joint]);
    return merge_singular(values, z, half, left, right);
  }

 private:
  // The rows on each side of the cut, with these weights.
  static std::vector<double> z_of(const Basis& basis, double above, double below) {
    const std::vector<double> rows = values_of(basis.vectors.row_range(basis.cut - 1, 2));
    std::vector<double> z(basis.vectors.columns);
    for (size_t j = 0; j < z.size(); ++j) z[j] = above * rows[2 * j] + below * rows[2 * j + 1];
    return z;
  }

  std::vector<double> solve_small(size_t first, size_t rows, size_t columns) const {
    std::vector<double> dense(rows * columns);
    for (size_t i = 0; i < rows; ++i) {
      dense[i + i * rows] = band_.diagonal[first + i];
      if (i + 1 == columns) break;
      dense[i + (i + 1) * rows] = band_.beside[first + i];
      if (band_.is_symmetric) dense[i + 1 + i * rows] = band_.beside[first + i];
    }
    const SmallSpectrum small = solver_(dense, rows, band_.is_symmetric);
    copy(right_.block(first, first, columns, columns), right_.with_values(small.right, columns));
    if (left_.array) {
      copy(left_.block(first, first, rows, rows), left_.with_values(small.left, rows));
    }
    return small.values;
  }

  Band band_;
  Matrix left_;
  Matrix right_;
  const SmallSolver& solver_;
};

}  // namespace

std::vector<double> band_values(const Band& band, const Matrix& like) {
  const size_t n = band.diagonal.size();
  double most = 0;
  for (const double value : joined(band.diagonal, band.beside))
    most = std::max(most, std::fabs(value));
  const int exponent = most > 0 ? std::ilogb(most) + 1 : 0;
  std::vector<double> pairs;
  const auto add = [&](double diagonal, double before) {
    pairs.insert(pairs.end(), {std::ldexp(diagonal, -exponent), std::ldexp(before, -exponent)});
  };
  for (size_t i = 0; i < n; ++i) {
    add(band.is_symmetric ? band.diagonal[i] : 0, i > 0 ? band.beside[i - 1] : 0);
    // Singular values are the larger eigenvalues of a band twice as long, with a diagonal of zeros.
    if (!band.is_symmetric) add(0, band.diagonal[i]);
  }
  const Matrix found = like.another(n, 1);
  Routine sturm(like, "linalg/sturm.cl", 32);
  sturm.launch("bisect_values", sturm.groups_for(n), pairs.size() * 128, found,
               like.with_values(pairs, 2));
  std::vector<double> values = values_of(found);
  for (double& value : values) value = std::ldexp(value, exponent);
  return values;
}

std::vector<double> band_spectrum(Band band, const Matrix& left, const Matrix& right,
                                  const SmallSolver& solver) {
  const size_t n = band.diagonal.size();
  const bool is_symmetric = band.is_symmetric;
  Divider divider(std::move(band), left, right, solver);
  std::vector<double> values = is_symmetric ? divider.eigen(0, n) : divider.singular(0, n, n);
  Indices order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return values[a] > values[b]; });
  permute_columns(right, order);
  if (left.array) permute_columns(left, order);
  std::sort(values.begin(), values.end(), std::greater<>());
  return values;
}

}  // namespace anygpu
