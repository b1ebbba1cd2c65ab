// The host code of inst/kernels, which bootstrap/main.cpp writes during the build.
#include "anygpu-kernels.inc"
