#include "matrices.h"

#include <algorithm>

#include "altrep.h"
#include "operands.h"

namespace anygpu {

Matrices::Matrices(const std::vector<SEXP>& values, std::string_view job, bool allows_complex)
    : values_(values), operands_(as_operands(values, {}, job)) {
  for (const Expression& operand : operands_) type_ = std::max(type_, operand->type);
  if (type_ <= Kind::integer) type_ = Kind::real;
  if (type_ > (allows_complex ? Kind::complex : Kind::real)) throw Declined();
  check_type(*operands_[0]->context, type_);
}

Matrix Matrices::shaped(size_t i, size_t rows, size_t columns, size_t layers) {
  Expression x = operands_[i];
  if (x->length != rows * columns * layers) throw Declined();
  const bool is_turned = x->source_rows == columns && layers == 1;
  // An array and its transpose must stay one array, even if they are to be coerced.
  const Expression source = is_turned ? x->inputs[0] : x;
  Expression& values = coerced_[source.get()];
  if (!values) values = coerced(source, type_);
  if (values->is_number()) values = applied("same", {values});
  const Array& array = computed(values);
  alarms_.add(values->alarms);
  return is_turned ? as_matrix(array, columns, rows).t() : as_matrix(array, rows, columns, layers);
}

Matrix Matrices::operator[](size_t i) {
  const size_t length = operands_[i]->length;
  const size_t rows = side_of(values_[i], 0);
  const size_t columns = side_of(values_[i], 1);
  if (rows == 0 || columns == 0) return shaped(i, length, 1);
  return shaped(i, rows, columns, length / rows / columns);
}

std::pair<Matrix, Matrix> Matrices::layered_pair() {
  Matrix a = (*this)[0];
  Matrix b = (*this)[1];
  if (a.layers != b.layers) {
    Matrix& lone = a.layers == 1 ? a : b;
    if (lone.layers != 1) throw Declined();
    lone.layers = std::max(a.layers, b.layers);
    lone.behind = 0;
  }
  return {a, b};
}

SEXP Matrices::result(const Matrix& whole) const {
  Expression values = stored(whole.array, type_);
  values->alarms = alarms_;
  values->alarms.prune();
  return wrap_expression(std::move(values));
}

size_t side_of(SEXP x, R_xlen_t d) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  return d < Rf_xlength(dim) ? static_cast<size_t>(INTEGER_ELT(dim, d)) : 0;
}

}  // namespace anygpu
