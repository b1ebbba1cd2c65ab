// What the core knows about devices, memory and work done, as R lists.
#pragma once

#include "boundary.h"

namespace anygpu {

SEXP report_drivers();
SEXP report_host();
// Why a device can't be used, or "".
SEXP report_trouble(SEXP id);
SEXP report_memory();
SEXP report_stats(SEXP reset);
// start_profile() gives a mark, and stop_profile() the records since that mark.
SEXP start_profile();
SEXP stop_profile(SEXP mark);

}  // namespace anygpu
