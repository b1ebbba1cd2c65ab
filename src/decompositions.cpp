#include "decompositions.h"

#include <algorithm>

#include "linalg/batch.h"
#include "linalg/lu.h"
#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/qr.h"
#include "linalg/spectrum.h"
#include "linalg/triangular.h"
#include "matrices.h"
#include "operands.h"

namespace anygpu {
namespace {

using Rcpp::Named;

Matrix flat(const Matrix& matrix) {
  if (matrix.layers != 1) throw Declined();
  return matrix;
}

Matrix square(const Matrix& matrix) {
  if (matrix.rows != matrix.columns) throw Declined();
  return matrix;
}

Matrix as_tall_as(const Matrix& other, const Matrix& matrix) {
  if (matrix.rows != other.rows) throw Declined();
  return matrix;
}

// Arithmetic in singles may have turned an NA into NaN.
Matrix keeping_na(const Matrix& whole) {
  if (may_have_lost_na(whole)) throw Declined();
  return whole;
}

SEXP as_vector(const std::vector<double>& values) {
  SEXP result = Rf_allocVector(REALSXP, static_cast<R_xlen_t>(values.size()));
  std::copy(values.begin(), values.end(), REAL(result));
  return result;
}

std::vector<double> doubles_of(SEXP x) {
  if (x == R_NilValue) return {};
  return {REAL(x), REAL(x) + XLENGTH(x)};
}

// R's own LAPACK does it, so the package links to none.
SmallSpectrum solve_in_r(const std::vector<double>& matrix, size_t rows, bool is_symmetric) {
  Keep keep;
  SEXP found = keep(call_r("small_spectrum",
                           {keep(as_vector(matrix)), keep(Rf_ScalarInteger(static_cast<int>(rows))),
                            keep(Rf_ScalarLogical(is_symmetric ? TRUE : FALSE))}));
  return {doubles_of(field(found, "d")), doubles_of(field(found, "u")),
          doubles_of(field(found, "v"))};
}

SEXP as_list(Matrices& operands, const Spectrum& spectrum) {
  operands.sound_alarms();
  Keep keep;
  const auto vectors = [&](const Matrix& matrix) {
    return matrix.array ? keep(operands.result(matrix)) : R_NilValue;
  };
  return Rcpp::List::create(Named("values") = keep(as_vector(spectrum.values)),
                            Named("left") = vectors(spectrum.left),
                            Named("right") = vectors(spectrum.right));
}

}  // namespace

SEXP cholesky_array(SEXP x) {
  Matrices operands({x});
  return operands.result(cholesky(square(flat(operands[0]))));
}

SEXP invert_cholesky(SEXP factor) {
  Matrices operands({factor});
  return operands.result(inverse_from_cholesky(square(flat(operands[0]))));
}

SEXP solve_triangle(SEXP triangle, SEXP b, SEXP is_upper, SEXP is_transposed) {
  Matrices operands({triangle, b});
  const Triangle t = {square(flat(operands[0])), flag(is_upper)};
  const Matrix x = copy_of(as_tall_as(t.matrix, flat(operands[1])));
  solve_triangular(flag(is_transposed) ? t.t() : t, x);
  checked_diagonal(t.matrix, true);
  return operands.result(keeping_na(x));
}

SEXP solve_array(SEXP a, SEXP b, SEXP tolerance) {
  Matrices operands(b == R_NilValue ? std::vector{a} : std::vector{a, b});
  const Matrix matrix = square(flat(operands[0]));
  const double least = Rf_asReal(tolerance);
  return operands.result(
      b == R_NilValue
          ? inverse_of(matrix, least)
          : keeping_na(solution_of(matrix, as_tall_as(matrix, flat(operands[1])), least)));
}

SEXP solve_array_layers(SEXP a, SEXP b, SEXP tolerance) {
  Matrices operands({a, b == R_NilValue ? a : b}, "batch");
  auto [matrices, sides] = operands.layered_pair();
  if (b == R_NilValue) sides.columns = 0;
  const Solutions solved =
      solve_layers(square(matrices), as_tall_as(matrices, sides), Rf_asReal(tolerance));
  std::vector<double> doubtful;
  doubtful.reserve(solved.doubtful.size());
  for (const size_t layer : solved.doubtful) doubtful.push_back(static_cast<double>(layer + 1));
  Keep keep;
  return Rcpp::List::create(Named("x") = keep(operands.result(solved.x)),
                            Named("doubtful") = keep(as_vector(doubtful)));
}

SEXP determinant_array(SEXP x) {
  Matrices operands({x});
  const Determinant found = determinant_of(square(flat(operands[0])));
  operands.sound_alarms();
  return as_vector({found.log_size, static_cast<double>(found.sign)});
}

SEXP decompose_array(SEXP x, SEXP tolerance) {
  Matrices operands({x});
  const Decomposition found = decompose_qr(flat(operands[0]), Rf_asReal(tolerance));
  Keep keep;
  SEXP pivot = keep(Rf_allocVector(INTSXP, static_cast<R_xlen_t>(found.order.size())));
  std::transform(found.order.begin(), found.order.end(), INTEGER(pivot),
                 [](int32_t column) { return column + 1; });
  operands.sound_alarms();
  return Rcpp::List::create(Named("qr") = keep(operands.result(found.q.stored)),
                            Named("rank") = static_cast<int>(found.rank),
                            Named("qraux") = keep(as_vector(values_of(found.q.heads))),
                            Named("pivot") = pivot);
}

SEXP reflect_array(SEXP stored, SEXP heads, SEXP y, SEXP is_transposed) {
  Matrices operands({stored, y});
  const Matrix columns = flat(operands[0]);
  const Matrix x = copy_of(as_tall_as(columns, flat(operands[1])));
  const std::vector<double> own_heads = doubles_of(heads);
  if (own_heads.size() > std::min(columns.rows, columns.columns)) throw Declined();
  if (!own_heads.empty()) {
    reflect({columns, x.with_values(own_heads, own_heads.size())}, x, flag(is_transposed));
  }
  return operands.result(x);
}

SEXP eigen_array(SEXP x, SEXP needs_vectors) {
  Matrices operands({x});
  return as_list(operands, eigen_of(square(flat(operands[0])), flag(needs_vectors), solve_in_r));
}

SEXP svd_array(SEXP x, SEXP left_count, SEXP right_count) {
  Matrices operands({x});
  const Matrix a = flat(operands[0]);
  if (as_count(left_count) > a.rows || as_count(right_count) > a.columns) throw Declined();
  return as_list(operands, svd_of(a, as_count(left_count), as_count(right_count), solve_in_r));
}

}  // namespace anygpu
