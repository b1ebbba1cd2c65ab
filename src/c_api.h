// What stands behind the table of inst/include/anygpu.h. These throw; the table holds that back.
#pragma once

#include "boundary.h"
// After Rcpp, which must be the first to include R's headers.
#include <anygpu.h>

namespace anygpu {

void register_c_api();

namespace c_api {

// An anygpu_array is an environment with this one variable. So gpu_inplace() can update it, and R's
// reference counts tell whether its value is shared.
SEXP array_variable();
bool is_array(SEXP x);
void check_array(anygpu_array array);
// Fails if it holds nothing.
SEXP value_of(anygpu_array array);
void set_value(anygpu_array array, SEXP value);

// A string, or NULL for a null pointer.
SEXP optional_string(const char* text);

void array_new(anygpu_array* array);
void array_from_r(anygpu_array array, SEXP x, const char* type);
void array_from_memory(anygpu_array array, const char* type, const void* data, size_t length);
void array_to_r(anygpu_array array, int to_host, SEXP* x);
void array_to_memory(anygpu_array array, const char* type, void* data, size_t length);
void array_count(anygpu_array array, size_t* count);
void array_assign(anygpu_array to, anygpu_array from);
void array_clear(anygpu_array array);

void device_id(anygpu_array array, int* id);
void borrow_opencl(anygpu_array array, anygpu_opencl* opencl);
void borrow_buffer(anygpu_array array, const char* type, int for_writing, anygpu_buffer* buffer);

}  // namespace c_api
}  // namespace anygpu
