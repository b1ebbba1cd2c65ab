#include "array_steps.h"

#include <algorithm>

#include "altrep.h"
#include "array/journal.h"
#include "array/rearrange.h"
#include "array/reduce.h"
#include "operands.h"

namespace anygpu {
namespace {

// A number is no array until an operation has made it one.
Expression as_array(const Expression& x) { return x->is_number() ? applied("same", {x}) : x; }

size_t rows_of(const Expression& x, SEXP rows) {
  const size_t count = as_count(rows);
  if (count == 0 || x->length % count != 0) throw Declined();
  return count;
}

}  // namespace

SEXP check_operands(SEXP values) {
  context_of_operands(items_of(values));
  return R_NilValue;
}

SEXP apply_operation(SEXP name, SEXP operands, SEXP length) {
  const Operation* operation = find_operation(utf8(name));
  if (operation == nullptr || operation->arity() != static_cast<size_t>(XLENGTH(operands))) {
    throw Declined();
  }
  return wrap_expression(applied(*operation,
                                 as_operands(items_of(operands), operation->form, operation->name),
                                 as_count(length)));
}

SEXP lift_array(SEXP x, SEXP like, SEXP as_value) {
  return wrap_expression(as_array(as_operands({x, like}, flag(as_value) ? "NN" : "NS")[0]));
}

SEXP count_places(SEXP like, SEXP length) {
  if (as_count(length) == 0) throw Declined();
  return wrap_expression(counter(context_of_operands({like}), as_count(length)));
}

SEXP sequence_ends(SEXP x) {
  const auto ends = ends_of_sequence(x);
  return ends ? SEXP(Rcpp::NumericVector::create(ends->first, ends->second)) : R_NilValue;
}

SEXP join_arrays(SEXP parts) {
  std::vector<Expression> operands = as_operands(items_of(parts));
  Kind type = Kind::logical;
  for (const Expression& operand : operands) type = std::max(type, operand->type);
  for (Expression& operand : operands) operand = as_array(coerced(operand, type));
  return wrap_expression(joined(operands));
}

SEXP summarize_array(SEXP x, SEXP reduction) {
  const Summary summary = summarize(as_operand(x), reduction_named(utf8(reduction)));
  using Rcpp::Named;
  return Rcpp::List::create(Named("first") = summary.first, Named("second") = summary.second,
                            Named("count") = summary.count, Named("saw_nan") = summary.saw_nan,
                            Named("saw_na") = summary.saw_na);
}

SEXP cumulate_array(SEXP x, SEXP reduction, SEXP second) {
  return wrap_expression(cumulate(as_operand(x), reduction_named(utf8(reduction)), flag(second)));
}

SEXP compact_array(SEXP keep, SEXP values) {
  const std::vector<Expression> operands = as_operands({keep, values});
  if (operands[0]->length != operands[1]->length) throw Declined();
  Expression kept = compact(applied("is_true", {operands[0]}), as_array(operands[1]));
  return kept ? wrap_expression(std::move(kept)) : R_NilValue;
}

SEXP update_array(SEXP x, SEXP places, SEXP values) {
  const std::vector<Expression> operands = as_operands({x, values});
  const Kind type = std::max(operands[0]->type, operands[1]->type);
  const std::vector<double> at(REAL(places), REAL(places) + XLENGTH(places));
  return wrap_expression(updated(coerced(operands[0], type), at, coerced(operands[1], type)));
}

SEXP transpose_array(SEXP x, SEXP rows) {
  const Expression matrix = as_operand(x);
  return wrap_expression(transposed(matrix, rows_of(matrix, rows)));
}

SEXP invert_places(SEXP places, SEXP size) {
  return wrap_expression(inverted(as_operand(places), as_count(size)));
}

}  // namespace anygpu
