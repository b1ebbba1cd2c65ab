// The merge of divide and conquer: the spectrum of a diagonal matrix with a change of rank one.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

// Columns of vectors whose first `cut` rows and whose others each belong to one half of a problem.
struct Basis {
  Matrix vectors;
  size_t cut;
  size_t first_columns;  // those that are 0 in the second half; the others are 0 in the first
};

// The eigenvalues of diag(values) + z z'. `basis` is multiplied by their vectors.
std::vector<double> merge_eigen(std::vector<double> values, std::vector<double> z,
                                const Basis& basis);

// The singular values of diag(values) with z in place of row `joint`, whose own value is 0. The
// bases are multiplied by their vectors; `left` may be empty. If z and `right` have one column
// more, it ends as a null vector.
std::vector<double> merge_singular(std::vector<double> values, std::vector<double> z, size_t joint,
                                   const Basis& left, const Basis& right);

}  // namespace anygpu
