#include "statistics.h"

#include <algorithm>

#include "altrep.h"
#include "matrices.h"
#include "operands.h"
#include "stats/centres.h"
#include "stats/linkage.h"
#include "stats/pairwise.h"

namespace anygpu {
namespace {

using Rcpp::Named;

// A CPU driver beats R at those that need no division or power.
std::string_view job_of(const Measure& measure) {
  const bool is_cheap = measure.metric != Metric::canberra && measure.metric != Metric::minkowski;
  return is_cheap ? "distances" : "";
}

Measure measure_of(SEXP metric, SEXP power, SEXP is_finite) {
  return {static_cast<Metric>(as_count(metric)), Rf_asReal(power), flag(is_finite)};
}

Progress progress_of(SEXP function) {
  return [function](double share) {
    Keep keep;
    SEXP call = keep(Rf_lang2(function, keep(Rf_ScalarReal(share))));
    in_r([&] { return Rf_eval(call, R_BaseEnv); });
  };
}

SEXP either(SEXP y, SEXP x) { return y == R_NilValue ? x : y; }

std::pair<Matrix, Matrix> sets_of_rows(Matrices& operands) {
  auto sets = operands.layered_pair();
  if (sets.first.layers != 1 || sets.first.columns != sets.second.columns) throw Declined();
  return sets;
}

}  // namespace

SEXP measure_rows(SEXP x, SEXP y, SEXP metric, SEXP power, SEXP is_finite, SEXP progress) {
  const Measure measure = measure_of(metric, power, is_finite);
  Matrices operands({x, either(y, x)}, job_of(measure));
  const auto [from, to] = sets_of_rows(operands);
  if (y != R_NilValue)
    return operands.result(distances_between(from, to, measure, progress_of(progress)));
  if (from.rows < 2) throw Declined();
  return operands.result({distances_within(from, measure, progress_of(progress))});
}

SEXP find_nearest_rows(SEXP x, SEXP y, SEXP count, SEXP metric, SEXP power, SEXP is_finite,
                       SEXP progress) {
  const Measure measure = measure_of(metric, power, is_finite);
  Matrices operands({x, either(y, x)}, job_of(measure));
  const auto [from, to] = sets_of_rows(operands);
  if (as_count(count) == 0) throw Declined();
  const Nearest found =
      nearest_rows(from, to, as_count(count), y == R_NilValue, measure, progress_of(progress));
  Keep keep;
  return Rcpp::List::create(Named("index") = keep(wrap_array(found.rows, INTSXP)),
                            Named("distance") = keep(operands.result(found.distances)));
}

SEXP sum_clusters(SEXP x, SEXP clusters, SEXP count) {
  Matrices operands({x});
  const Matrix points = operands[0];
  const Expression own = as_operands({clusters, x})[0];
  if (own->type != Kind::integer || own->length != points.rows) throw Declined();
  return Rcpp::wrap(cluster_sums(points, computed(own), as_count(count)));
}

SEXP cluster_distances(SEXP distances, SEXP sizes, SEXP linkage, SEXP progress) {
  const std::vector<Expression> operands = as_operands({distances, sizes});
  const size_t n = operands[1]->length;
  const Kind type = operands[1]->type;
  const bool is_floating = type == Kind::single || type == Kind::real;
  if (!is_floating || n < 2 || operands[0]->length != n * (n - 1) / 2) throw Declined();
  // A copy, which takes in any work that is pending.
  const Expression own = joined({coerced(operands[0], type)});
  const Tree tree = agglomerate(own->array, as_matrix(computed(operands[1]), n, 1),
                                static_cast<Linkage>(as_count(linkage)), progress_of(progress));
  own->alarms.sound();
  return Rcpp::List::create(Named("merge") = tree.merge, Named("height") = tree.heights,
                            Named("order") = tree.order);
}

SEXP relate_columns(SEXP x, SEXP y, SEXP scales) {
  Matrices operands({x, either(y, x)});
  const auto [first, second] = operands.layered_pair();
  if (first.layers != 1 || first.rows != second.rows) throw Declined();
  const Relations found = relate_pairs(first, second, y == R_NilValue, flag(scales));
  Keep keep;
  return Rcpp::List::create(Named("values") = keep(operands.result(found.values)),
                            Named("has_constant") = found.has_constant);
}

}  // namespace anygpu
