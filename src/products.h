// R's matrix products. Their rules for shapes and names are in C++ because a small product is made
// of little else.
#pragma once

#include "boundary.h"

namespace anygpu {

// x y, where each may be taken as transposed. With no `y`, it is `x`. NULL if it is left to R.
SEXP multiply_arrays(SEXP x, SEXP y, SEXP turns_x, SEXP turns_y);
// The product of each pair of layers, with no attributes. One layer stands for all.
SEXP multiply_layers(SEXP x, SEXP y);

// "portable", "tensor" or "clblast"; anything else ends the forcing.
SEXP force_route(SEXP name);
// A device's routes for doubles and for singles, in words.
SEXP report_routes(SEXP id);

}  // namespace anygpu
