// The steps of R/analysis-*.R that have kernels of their own. A `metric` or `linkage` counts from
// 0, and `progress` is a function that takes the share of the work that is done.
#pragma once

#include "boundary.h"

namespace anygpu {

// Between the rows of `x` and `y`; with no `y`, as a `dist` object holds them.
SEXP measure_rows(SEXP x, SEXP y, SEXP metric, SEXP power, SEXP is_finite, SEXP progress);
// A list of the `distance` and `index` of each row's nearest in `y`; with no `y`, in `x`.
SEXP find_nearest_rows(SEXP x, SEXP y, SEXP count, SEXP metric, SEXP power, SEXP is_finite,
                       SEXP progress);
// The columns of cluster_sums() in src/stats/centres.h.
SEXP sum_clusters(SEXP x, SEXP clusters, SEXP count);
// A list of `merge`, `height` and `order`.
SEXP cluster_distances(SEXP distances, SEXP sizes, SEXP linkage, SEXP progress);
// A list of the `values`, and whether it `has_constant` columns.
SEXP relate_columns(SEXP x, SEXP y, SEXP scales);

}  // namespace anygpu
