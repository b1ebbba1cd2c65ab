// The steps of which R/array-*.R makes its functions. They ignore attributes, give device arrays
// that have none, and decline what the device can't do. R/array-device.R says what each does.
#pragma once

#include "boundary.h"

namespace anygpu {

SEXP check_operands(SEXP values);
SEXP apply_operation(SEXP name, SEXP operands, SEXP length);
SEXP lift_array(SEXP x, SEXP like, SEXP as_value);
SEXP count_places(SEXP like, SEXP length);
SEXP sequence_ends(SEXP x);
SEXP join_arrays(SEXP parts);
SEXP summarize_array(SEXP x, SEXP reduction);
SEXP cumulate_array(SEXP x, SEXP reduction, SEXP second);
SEXP compact_array(SEXP keep, SEXP values);
SEXP update_array(SEXP x, SEXP places, SEXP values);
SEXP transpose_array(SEXP x, SEXP rows);
SEXP invert_places(SEXP places, SEXP size);

}  // namespace anygpu
