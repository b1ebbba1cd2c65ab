// The steps of which R/linalg-*.R make solvers and decompositions. Each checks the shapes that it
// relies on, and gives device arrays with no attributes.
#pragma once

#include "boundary.h"

namespace anygpu {

SEXP cholesky_array(SEXP x);
SEXP invert_cholesky(SEXP factor);
SEXP solve_triangle(SEXP triangle, SEXP b, SEXP is_upper, SEXP is_transposed);

// With no `b`, the inverse.
SEXP solve_array(SEXP a, SEXP b, SEXP tolerance);
// A list of the solutions, and of the layers, counted from 1, that are left to R.
SEXP solve_array_layers(SEXP a, SEXP b, SEXP tolerance);
// The logarithm of its size, and its sign.
SEXP determinant_array(SEXP x);

// The four parts of what qr() gives; `qraux` only for the columns that have a reflector.
SEXP decompose_array(SEXP x, SEXP tolerance);
// `y` times Q or its transpose, where Q has a reflector for each of `heads`.
SEXP reflect_array(SEXP stored, SEXP heads, SEXP y, SEXP is_transposed);

// Lists of the `values`, and of the `left` and `right` vectors or NULL.
SEXP eigen_array(SEXP x, SEXP needs_vectors);
SEXP svd_array(SEXP x, SEXP left_count, SEXP right_count);

}  // namespace anygpu
