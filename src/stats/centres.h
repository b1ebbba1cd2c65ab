// The sums from which k-means takes its centres.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

// In R's order, a row for each of `count` clusters: the sums of its rows of `x`, and their number.
// `clusters` has an integer for each row, counted from 1.
std::vector<double> cluster_sums(const Matrix& x, const Array& clusters, size_t count);

}  // namespace anygpu
