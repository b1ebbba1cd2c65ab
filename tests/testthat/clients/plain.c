/* A client of the C API in C99. */
#include <anygpu.h>
#include <stdlib.h>

static int cleanups = 0;

SEXP cleanup_count(void) { return Rf_ScalarInteger(cleanups); }

SEXP api_version(void) { return Rf_ScalarInteger(anygpu_connect()->version); }

/* Calls kernel(out, x, a). It owns memory meanwhile, so it must get control back on a failure. */
SEXP scale_in_c(SEXP kernel, SEXP x, SEXP a) {
  const anygpu_api* gpu = anygpu_connect();
  const size_t n = (size_t)XLENGTH(x);
  SEXP result = PROTECT(Rf_allocVector(REALSXP, XLENGTH(x)));
  anygpu_array out;
  anygpu_check(gpu->array_new(&out));
  PROTECT(out);
  const anygpu_argument arguments[] = {anygpu_unset_output(out, anygpu_1d(n)), anygpu_input(x),
                                       anygpu_number(Rf_asReal(a))};
  float* values = malloc(n * sizeof(float));
  anygpu_failure failure = gpu->launch(kernel, NULL, arguments, 3);
  if (!failure) failure = gpu->array_to_memory(out, "float", values, n);
  for (size_t i = 0; !failure && i < n; ++i) REAL(result)[i] = values[i];
  free(values);
  ++cleanups;
  anygpu_check(failure);
  UNPROTECT(2);
  return result;
}

SEXP misuse(SEXP kernel, SEXP which) {
  const anygpu_api* gpu = anygpu_connect();
  anygpu_array array;
  anygpu_check(gpu->array_new(&array));
  PROTECT(array);
  const float values[4] = {1, 2, 3, 4};
  float room[4];
  const char* const defines[] = {"N", NULL};
  const anygpu_source source = {.source = "kernel void k() {}", .defines = defines};
  const anygpu_argument input = anygpu_input(array);
  SEXP unused;
  if (Rf_asInteger(which) == 1) anygpu_check(gpu->array_to_r(array, 1, &unused));
  if (Rf_asInteger(which) == 2) anygpu_check(gpu->array_to_r(which, 1, &unused));
  if (Rf_asInteger(which) == 3) anygpu_check(gpu->array_from_memory(array, "real", values, 4));
  if (Rf_asInteger(which) == 4) anygpu_check(gpu->kernel_new(&source, &unused));
  anygpu_check(gpu->array_from_memory(array, "float4", values, 1));
  if (Rf_asInteger(which) == 5) anygpu_check(gpu->array_to_memory(array, "float", room, 3));
  if (Rf_asInteger(which) == 6) anygpu_check(gpu->launch(kernel, NULL, &input, 1));
  UNPROTECT(1);
  return R_NilValue;
}
