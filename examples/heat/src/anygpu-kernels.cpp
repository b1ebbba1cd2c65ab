// This package's OpenCL kernels, for machines with no driver. Makevars writes the included file at
// each build.
#include "anygpu-kernels.inc"
