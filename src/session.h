// The state of the R session: its options, and the device that it has selected.
#pragma once

#include <memory>

#include "boundary.h"
#include "opencl/contexts.h"

namespace anygpu {

// Null for the host.
std::shared_ptr<Context> selected_context();

// Whether this is a CPU driver that "auto" took, which runs only what it does faster than R.
bool defers_to_r(const Context& context);

SEXP start_session(SEXP package_namespace, SEXP kernel_folder);
// Gives the id that it replaces, which is negative if no device had been chosen.
SEXP select_device(SEXP id, SEXP is_auto);
SEXP selected_device();
// Whether CRAN's limit of two cores is in force.
SEXP has_core_limit();
SEXP finish_work();
// Lets R act on the interrupt or time limit that was held. It never returns.
SEXP allow_interrupt();

void settle_drivers_at_exit();

}  // namespace anygpu
