#include "linalg/spectrum.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "array/reduce.h"
#include "linalg/moves.h"
#include "linalg/qr.h"

namespace anygpu {
namespace {

// Of the power of two that is nearest the largest size in its whole array.
int exponent_of(const Matrix& a) {
  const Summary range = summarize(a.as_expression(), Reduction::range);
  const double most = std::max(-range.first, range.second);
  if (range.saw_na || range.saw_nan || !std::isfinite(most)) throw Declined();
  return most > 0 ? std::ilogb(most) : 0;
}

// Scales the whole of `a` in place, and gives the exponent that undoes it.
int normalize(const Matrix& a) {
  const int exponent = exponent_of(a);
  copy(a, a, Part::all, -exponent);
  return exponent;
}

std::vector<double> scaled(std::vector<double> values, int exponent) {
  for (double& value : values) value = std::ldexp(value, exponent);
  return values;
}

// Room for `count` vectors, or for all those of a band of `n` rows: 0 where the band's will be, and
// the identity beyond.
Matrix vector_room(const Matrix& like, size_t rows, size_t count, size_t n) {
  Matrix room = like.another(rows, std::max(count, n));
  fill(room, 1);
  fill(room.diagonal().row_range(0, n), 0);
  return room;
}

Matrix first_columns(const Matrix& whole, size_t count) {
  if (count == 0) return {};
  return count == whole.columns ? whole : copy_of(whole.column_range(0, count));
}

}  // namespace

Spectrum eigen_of(const Matrix& a, bool needs_vectors, const SmallSolver& solver) {
  exponent_of(a);
  const Matrix work = copy_of(a);
  mirror(work.t());
  const int exponent = normalize(work);
  const Condensed condensed = tridiagonalize(work);
  if (!needs_vectors) return {scaled(band_values(condensed.band, a), exponent), {}, {}};
  const Matrix vectors = vector_room(a, a.rows, a.rows, a.rows);
  std::vector<double> values = band_spectrum(condensed.band, {}, vectors, solver);
  reflect(condensed.right, vectors.from(1, 0), false);
  return {scaled(std::move(values), exponent), {}, vectors};
}

Spectrum svd_of(const Matrix& a, size_t left_count, size_t right_count, const SmallSolver& solver) {
  if (a.rows < a.columns) {
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    Spectrum turned = svd_of(a.t(), right_count, left_count, solver);
    std::swap(turned.left, turned.right);
    return turned;
  }
  const size_t n = a.columns;
  // Half of the work of condensing is bound by memory, so a very tall matrix is first made square.
  std::optional<Reflectors> q;
  if (a.rows >= 3 * n) q = decompose_qr(a, 0).q;
  const Matrix work = copy_of(q ? q->stored.row_range(0, n) : a);
  if (q) fill(work, 0, Part::under_diagonal);
  if (left_count == 0) q.reset();
  const int exponent = normalize(work);
  const Condensed condensed = bidiagonalize(work);
  if (left_count + right_count == 0)
    return {scaled(band_values(condensed.band, a), exponent), {}, {}};

  // The left vectors are found from the right ones, but not the reverse.
  const Matrix left_room = left_count > 0 ? vector_room(a, a.rows, left_count, n) : Matrix();
  const Matrix right_room = vector_room(a, n, right_count, n);
  std::vector<double> values =
      band_spectrum(condensed.band, left_room.block(0, 0, n, n), right_room, solver);
  Spectrum result = {scaled(std::move(values), exponent), first_columns(left_room, left_count),
                     first_columns(right_room, right_count)};
  if (right_count > 0) reflect(condensed.right, result.right.from(1, 0), false);
  if (left_count > 0) reflect(condensed.left, result.left.row_range(0, work.rows), false);
  if (q) reflect(*q, result.left, false);
  return result;
}

}  // namespace anygpu
