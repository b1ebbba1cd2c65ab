#include "products.h"

#include "arrays.h"
#include "linalg/product.h"
#include "linalg/route.h"
#include "matrices.h"
#include "operands.h"

namespace anygpu {
namespace {

struct Factor {
  Factor(SEXP x, bool turns) : value(x), is_turned(turns), is_matrix(Rf_isMatrix(x) == TRUE) {
    if (!is_matrix && Rf_getAttrib(x, R_DimSymbol) != R_NilValue) throw Declined();
    rows = is_matrix ? side_of(x, 0) : static_cast<size_t>(XLENGTH(x));
    columns = is_matrix ? side_of(x, 1) : 1;
  }

  // As it stands in the product.
  size_t height() const { return is_turned ? columns : rows; }
  size_t width() const { return is_turned ? rows : columns; }
  void make_row() { std::swap(rows, columns); }

  Matrix view(Matrices& operands, size_t i) const {
    const Matrix matrix = operands.shaped(i, rows, columns);
    return is_turned ? matrix.t() : matrix;
  }

  SEXP value;
  bool is_turned;
  bool is_matrix;
  size_t rows;
  size_t columns;
};

// A vector is a column, unless R makes it a row. Forms on which R's versions differ are left to it.
void orient_vectors(Factor& x, Factor& y) {
  const bool is_plain = !x.is_turned && !y.is_turned;
  if (!x.is_matrix && !x.is_turned && x.rows == y.height() && (is_plain || y.is_matrix)) {
    x.make_row();
  } else if (is_plain && !y.is_matrix && (x.is_matrix ? x.columns : x.rows) == 1) {
    y.make_row();
  }
  if (y.is_turned && x.is_matrix && !y.is_matrix && x.rows == 1) throw Declined();
  if (x.width() != y.height() || (is_plain && !x.is_matrix && !y.is_matrix && x.rows > 1))
    throw Declined();
}

void set_shape(SEXP result, const Factor& x, const Factor& y) {
  Keep keep;
  SEXP dim = keep(Rf_allocVector(INTSXP, 2));
  INTEGER(dim)[0] = static_cast<int>(x.height());
  INTEGER(dim)[1] = static_cast<int>(y.width());
  Rf_setAttrib(result, R_DimSymbol, dim);
  if (Rf_getAttrib(x.value, R_DimNamesSymbol) != R_NilValue ||
      Rf_getAttrib(y.value, R_DimNamesSymbol) != R_NilValue) {
    SEXP labels =
        keep(call_r("product_labels", {keep(Rf_getAttrib(x.value, R_DimNamesSymbol)),
                                       keep(Rf_getAttrib(y.value, R_DimNamesSymbol)),
                                       keep(Rf_ScalarLogical(x.is_turned ? TRUE : FALSE)),
                                       keep(Rf_ScalarLogical(y.is_turned ? TRUE : FALSE))}));
    Rf_setAttrib(result, R_DimNamesSymbol, labels);
  }
  set_gpu_class(result);
}

SEXP product(Matrices& operands, const Matrix& a, const Matrix& b) {
  if (operands.type() == Kind::complex) return operands.result(complex_product_of(a, b));
  const Matrix c = product_of(a, b);
  restore_na(c, a, b);
  return operands.result(c);
}

}  // namespace

SEXP multiply_arrays(SEXP x, SEXP y, SEXP turns_x, SEXP turns_y) {
  return unless_declined([&] {
    if (y == R_NilValue && (flag(turns_x) || flag(turns_y))) y = x;
    context_of_operands({x, y});
    Factor left(x, flag(turns_x));
    Factor right(y, flag(turns_y));
    orient_vectors(left, right);
    Matrices operands({x, y}, {}, true);
    Keep keep;
    SEXP result = keep(product(operands, left.view(operands, 0), right.view(operands, 1)));
    set_shape(result, left, right);
    return result;
  });
}

SEXP multiply_layers(SEXP x, SEXP y) {
  Matrices operands({x, y}, "batch");
  const auto [a, b] = operands.layered_pair();
  if (a.columns != b.rows) throw Declined();
  return product(operands, a, b);
}

SEXP force_route(SEXP name) {
  const std::map<std::string, Route> routes = {
      {"portable", Route::portable}, {"tensor", Route::tensor}, {"clblast", Route::clblast}};
  const auto route = routes.find(utf8(name));
  forced_route = route == routes.end() ? std::nullopt : std::optional(route->second);
  return R_NilValue;
}

SEXP report_routes(SEXP id) {
  const Device& device = survey().devices.at(as_count(id) - 1);
  return Rcpp::CharacterVector::create(describe_route(device, false), describe_route(device, true));
}

}  // namespace anygpu
