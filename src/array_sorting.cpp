#include "array_sorting.h"

#include <cstring>

#include "altrep.h"
#include "array/grouping.h"
#include "array/selection.h"
#include "array/sort.h"
#include "operands.h"

namespace anygpu {
namespace {

// The values of a device array that has an order, and at most `most` of them.
Array sortable(SEXP x, size_t most, std::string_view job = {}) {
  const Expression values = as_operand(x, job);
  if (values->type > Kind::real || values->length > most) throw Declined();
  return DeviceVector(x).current();
}

Missing missing_for(SEXP na_last) {
  const int is_last = Rf_asLogical(na_last);
  if (is_last == NA_LOGICAL) return Missing::dropped;
  return is_last != 0 ? Missing::last : Missing::first;
}

SEXP wrap_if_set(const Array& array, SEXPTYPE type) {
  if (!array) return R_NilValue;
  return array.count() > 0 ? wrap_array(array, type)
                           : in_r([&] { return Rf_allocVector(type, 0); });
}

SEXP pair_of(SEXP first, SEXP second) {
  return in_r([&] {
    SEXP pair = Rf_allocVector(VECSXP, 2);
    SET_VECTOR_ELT(pair, 0, first);
    SET_VECTOR_ELT(pair, 1, second);
    return pair;
  });
}

}  // namespace

SEXP sort_array(SEXP x, SEXP decreasing, SEXP na_last, SEXP values, SEXP places) {
  const SortRequest request{flag(decreasing), missing_for(na_last), flag(values), flag(places)};
  const Sorted sorted = sort_stably(
      request.wants_places ? sortable(x, max_places, "order") : sortable(x, max_keys, "sort"),
      request);
  Keep keep;
  return pair_of(keep(wrap_if_set(sorted.values, TYPEOF(x))),
                 keep(wrap_if_set(sorted.places, INTSXP)));
}

SEXP rank_array(SEXP x, SEXP ties, SEXP na_last) {
  const auto rule = static_cast<Ties>(as_count(ties));
  const bool is_real = rule == Ties::average;
  if (is_real) check_type(*context_of_operands({x}, "rank"), Kind::real);
  return wrap_array(ranks_of(sortable(x, max_places, "rank"), rule, missing_for(na_last)),
                    is_real ? REALSXP : INTSXP);
}

SEXP survey_array(SEXP x) {
  const Census census = take_census(sortable(x, max_keys));
  Keep keep;
  SEXP bytes = keep(in_r([] { return Rf_allocVector(RAWSXP, sizeof(Census)); }));
  std::memcpy(RAW(bytes), &census, sizeof census);
  return pair_of(keep(in_r([&] { return Rf_ScalarReal(census.missing); })), bytes);
}

SEXP select_array(SEXP x, SEXP survey, SEXP ranks) {
  Census census{};
  std::memcpy(&census, RAW(VECTOR_ELT(survey, 1)), sizeof census);
  const Array values = sortable(x, max_keys);
  std::vector<uint32_t> wanted;
  for (R_xlen_t i = 0; i < XLENGTH(ranks); ++i) {
    const double rank = REAL_ELT(ranks, i);
    if (!(rank >= 1 && rank <= static_cast<double>(values.count() - census.missing))) {
      throw Declined();
    }
    wanted.push_back(static_cast<uint32_t>(rank - 1));
  }
  if (wanted.size() > max_ranks) return R_NilValue;
  const std::vector<double> found = select_ranks(values, census, wanted);
  return Rcpp::NumericVector(found.begin(), found.end());
}

SEXP tabulate_array(SEXP x, SEXP bins) {
  if (TYPEOF(x) != INTSXP || as_count(bins) > max_places) throw Declined();
  return wrap_array(count_bins(sortable(x, max_places), static_cast<uint32_t>(as_count(bins))),
                    INTSXP);
}

SEXP sum_array_rows(SEXP x, SEXP places, SEXP starts, SEXP skips_missing) {
  if (XLENGTH(x) / XLENGTH(places) > INT_MAX) throw Declined();
  return wrap_array(sum_row_sets(sortable(x, R_XLEN_T_MAX), sortable(places, max_places),
                                 sortable(starts, max_places), flag(skips_missing)),
                    TYPEOF(x));
}

}  // namespace anygpu
