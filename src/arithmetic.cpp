#include "arithmetic.h"

#include <cstring>

#include "altrep.h"
#include "arrays.h"
#include "operands.h"
#include "vectors.h"

namespace anygpu {
namespace {

const Operation& operation_named(SEXP name) {
  const Operation* operation = find_operation(CHAR(STRING_ELT(name, 0)));
  if (operation == nullptr) throw Declined();
  return *operation;
}

SEXP dim_of(SEXP x) { return Rf_getAttrib(x, R_DimSymbol); }

// An array must have the result's length, and two must have the same dimensions.
void check_conformable(SEXP x, SEXP y) {
  const R_xlen_t length = std::max(XLENGTH(x), XLENGTH(y));
  for (SEXP operand : {x, y}) {
    if (dim_of(operand) != R_NilValue && XLENGTH(operand) != length) throw Declined();
    if (Rf_getAttrib(operand, R_TspSymbol) != R_NilValue) throw Declined();
  }
  SEXP x_dim = dim_of(x);
  SEXP y_dim = dim_of(y);
  if (x_dim == R_NilValue || y_dim == R_NilValue) return;
  if (XLENGTH(x_dim) != XLENGTH(y_dim)) throw Declined();
  for (R_xlen_t d = 0; d < XLENGTH(x_dim); ++d) {
    if (INTEGER_ELT(x_dim, d) != INTEGER_ELT(y_dim, d)) throw Declined();
  }
}

// From the first operand that has each, among those of the result's length.
void copy_shape(SEXP result, std::initializer_list<SEXP> operands) {
  const auto copy = [&](SEXP name) {
    for (SEXP operand : operands) {
      SEXP value = XLENGTH(operand) == XLENGTH(result) ? Rf_getAttrib(operand, name) : R_NilValue;
      if (value == R_NilValue) continue;
      Rf_setAttrib(result, name, value);
      return true;
    }
    return false;
  };
  copy(copy(R_DimSymbol) ? R_DimNamesSymbol : R_NamesSymbol);
}

bool is_two(SEXP x) {
  const bool is_real = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP;
  return is_real && !DeviceVector(x) && XLENGTH(x) == 1 && Rf_asReal(x) == 2;
}

}  // namespace

SEXP operate_on_two(SEXP name, SEXP x, SEXP y) {
  return unless_declined([&] {
    const Operation& operation = operation_named(name);
    // The general power would take most of a kernel's registers.
    const bool squares = operation.name == "^" && is_two(y);
    const std::string_view job = squares ? "square" : operation.name;
    context_of_operands({x, y}, job);
    check_conformable(x, y);
    Expression values = squares ? applied(job, {as_operand(x, job)})
                                : applied(operation, as_operands({x, y}, operation.form, job));
    Keep keep;
    SEXP result = keep(wrap_expression(std::move(values), {x, y}));
    const R_xlen_t length = XLENGTH(result);
    if (operation.form.back() != 'L') {
      for (SEXP operand : {y, x}) {
        if (XLENGTH(operand) == length) Rf_copyMostAttrib(operand, result);
      }
    }
    copy_shape(result, {x, y});
    set_gpu_class(result);
    if (length % XLENGTH(x) != 0 || length % XLENGTH(y) != 0) due_warnings |= uneven_recycling;
    return result;
  });
}

SEXP operate_on_one(SEXP name, SEXP x, SEXP keeps_all) {
  return unless_declined([&] {
    Keep keep;
    const Operation& operation = operation_named(name);
    SEXP result = keep(wrap_expression(applied(operation, {as_operand(x, operation.name)})));
    Rf_asLogical(keeps_all) == TRUE ? copy_attributes(result, x) : copy_shape(result, {x});
    mark_as_gpu(result);
    return result;
  });
}

}  // namespace anygpu
