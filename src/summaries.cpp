#include "summaries.h"

#include <cmath>

#include "altrep.h"
#include "array/reduce.h"
#include "operands.h"

namespace anygpu {
namespace {

// R has its own ways with anything but TRUE and FALSE.
bool strict_flag(SEXP x) {
  if (TYPEOF(x) != LGLSXP || XLENGTH(x) != 1 || LOGICAL_ELT(x, 0) == NA_LOGICAL) throw Declined();
  return flag(x);
}

bool is_whole(const Expression& x) { return x->type <= Kind::integer; }

bool saw_missing(const Summary& seen) { return seen.saw_na || seen.saw_nan; }

double missing_value(const Summary& seen) { return seen.saw_na ? NA_REAL : R_NaN; }

double mean_of(const Expression& x, const Summary& seen) {
  return is_whole(x) ? seen.first / seen.count : seen.second;
}

Expression without_missing(const Expression& z) {
  Expression known = compact(applied("unary!", {applied("is.na", {z})}), z);
  if (!known) throw Declined();
  return known;
}

SEXP complex_number(double real, double imaginary) {
  Rcomplex value;
  value.r = real;
  value.i = imaginary;
  return Rf_ScalarComplex(value);
}

// `of` takes each part, which has no missing values if those are to be skipped.
template <class Of>
SEXP of_parts(Expression z, bool skips_missing, Of of) {
  if (skips_missing) z = without_missing(z);
  const double real = of(applied("Re", {z}));
  return complex_number(real, of(applied("Im", {z})));
}

double total_of(const Expression& x, Reduction reduction, bool skips_missing) {
  const Summary seen = summarize(x, reduction);
  // `na.rm` would remove the NaN that Inf - Inf gives, though it was not in the data.
  if (skips_missing && std::isnan(seen.first)) throw Declined();
  return !skips_missing && saw_missing(seen) ? missing_value(seen) : seen.first;
}

SEXP sum_of(const Expression& x, bool skips_missing) {
  const auto sum = [&](const Expression& part) {
    return total_of(part, Reduction::sum, skips_missing);
  };
  if (x->type == Kind::complex) return of_parts(x, skips_missing, sum);
  const double total = sum(x);
  if (!is_whole(x) || std::fabs(total) > INT_MAX) return Rf_ScalarReal(total);
  return Rf_ScalarInteger(std::isnan(total) ? NA_INTEGER : static_cast<int>(total));
}

SEXP product_of(const Expression& x, bool skips_missing) {
  if (x->type != Kind::complex) {
    return Rf_ScalarReal(total_of(x, Reduction::product, skips_missing));
  }
  const Summary seen = summarize(x, Reduction::product);
  // What becomes of each part beside an infinity depends on the order of the factors.
  if (!std::isfinite(seen.first) || !std::isfinite(seen.second)) throw Declined();
  if (skips_missing || !saw_missing(seen)) return complex_number(seen.first, seen.second);
  return complex_number(missing_value(seen), missing_value(seen));
}

// The least and the greatest value, if there are any, and then a missing one, if there is any.
SEXP ends_of(const Expression& x, SEXPTYPE type) {
  const Summary seen = summarize(x, Reduction::range);
  std::vector<double> values;
  if (seen.count > 0) values = {seen.first, seen.second};
  if (saw_missing(seen)) values.push_back(missing_value(seen));
  Keep keep;
  SEXP ends = keep(Rf_allocVector(REALSXP, static_cast<R_xlen_t>(values.size())));
  std::copy(values.begin(), values.end(), REAL(ends));
  return Rf_coerceVector(ends, type);
}

// The product of the first `dims` sides.
size_t rows_before(SEXP x, SEXP dims) {
  SEXP sides = Rf_getAttrib(x, R_DimSymbol);
  const bool is_number = TYPEOF(dims) == REALSXP || TYPEOF(dims) == INTSXP;
  const double count = is_number && XLENGTH(dims) == 1 ? Rf_asReal(dims) : 0;
  if (!(count >= 1 && count < Rf_length(sides)) || count != std::trunc(count)) throw Declined();
  size_t rows = 1;
  for (int d = 0; d < count; ++d) rows *= static_cast<size_t>(INTEGER_ELT(sides, d));
  return rows;
}

}  // namespace

SEXP stand_in(SEXP name, SEXP x, SEXP skips_missing, SEXP only_finite) {
  return unless_declined([&] {
    const std::string function = utf8(name);
    const bool skips = strict_flag(skips_missing);
    Expression values = as_operand(x, function);
    if (function == "sum") return sum_of(values, skips);
    if (function == "prod") return product_of(values, skips);
    if (function == "any" || function == "all") values = applied("as_logical", {values});
    if (function == "range" && flag(only_finite)) {
      const Expression missing = number(values->context, Kind::logical, NA_REAL);
      values = applied("ifelse", {applied("is.finite", {values}), values, missing});
    }
    return ends_of(values, TYPEOF(x));
  });
}

SEXP mean_of_array(SEXP x, SEXP skips_missing) {
  return unless_declined([&] {
    const bool skips = flag(skips_missing);
    const auto mean = [&](const Expression& values) {
      const Summary seen = summarize(values, Reduction::sum);
      return !skips && saw_missing(seen) ? missing_value(seen) : mean_of(values, seen);
    };
    const Expression values = as_operand(x, "mean");
    return TYPEOF(x) == CPLXSXP ? of_parts(values, skips, mean) : Rf_ScalarReal(mean(values));
  });
}

// Of deviations from the mean, since a sum of squares would cancel.
SEXP variance_of_array(SEXP x, SEXP skips_missing) {
  return unless_declined([&] {
    const bool skips = strict_flag(skips_missing);
    const Expression values = as_operand(x, "var");
    const Summary seen = summarize(values, Reduction::sum);
    if (seen.count < 2 || (!skips && saw_missing(seen))) return Rf_ScalarReal(NA_REAL);
    const double mean = mean_of(values, seen);
    if (!std::isfinite(mean)) throw Declined();
    const Kind type = is_whole(values) ? Kind::real : values->type;
    const Expression deviations = applied("-", {values, number(values->context, type, mean)});
    const double squares = summarize(applied("square", {deviations}), Reduction::sum).first;
    return Rf_ScalarReal(squares / (seen.count - 1));
  });
}

SEXP sum_margin(SEXP x, SEXP dims, SEXP of_rows, SEXP means, SEXP skips_missing) {
  return unless_declined([&] {
    const bool skips = strict_flag(skips_missing);
    const size_t rows = rows_before(x, dims);
    const auto sums = [&](const Expression& matrix) {
      return margin_sums(matrix, rows, flag(of_rows), flag(means), skips);
    };
    const Expression matrix = as_operand(x);
    if (matrix->type != Kind::complex) return wrap_expression(sums(matrix));
    return wrap_expression(
        applied("complex", {sums(applied("Re", {matrix})), sums(applied("Im", {matrix}))}));
  });
}

}  // namespace anygpu
