/* anygpu's C API, for packages with `LinkingTo: anygpu`. It needs no link flags and no OpenCL
 * headers. help("anygpu-c-api", package = "anygpu") has the rules and examples; C++ code should
 * use anygpu.hpp.
 *
 * Call it from R's main thread only. Arrays and kernels are R objects: PROTECT() those that you
 * get and those that you pass. Strings are UTF-8. */
#ifndef ANYGPU_H
#define ANYGPU_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <stddef.h>

/* The version of the table below. A later one only adds entries at the table's end, and never
 * changes a struct. */
#define ANYGPU_API_VERSION 1

/* The oldest version that your code can run with. Define it lower before including this file to
 * accept an older anygpu, and test `version` before using a later entry. */
#ifndef ANYGPU_API_NEEDED
#define ANYGPU_API_NEEDED ANYGPU_API_VERSION
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NULL if the call worked. If not, R has signalled an error or an interrupt, and its jump is on
 * hold: free what you own, then pass this to anygpu_check(). */
typedef struct anygpu_held_jump* anygpu_failure;

/* Holds one array, as a variable does in R. Don't return it to R: use array_to_r(). */
typedef SEXP anygpu_array;

/* 1 to 3 sizes, or none, for the default. */
typedef struct {
  int count;
  size_t size[3];
} anygpu_sizes;

/* The arguments of gpu_kernel(). NULL leaves one out. */
typedef struct {
  const char* source;
  const char* file;
  const char* package;
  const char* name;
  const char* const* outputs; /* names, then NULL */
  const char* const* defines; /* name, value, name, value, and so on, then NULL */
  const char* options;
} anygpu_source;

/* A kernel's .global, .local, .offset and .real. Zeros leave one out. */
typedef struct {
  anygpu_sizes global;
  anygpu_sizes local;
  anygpu_sizes offset;
  const char* real;
} anygpu_range;

enum {
  ANYGPU_INPUT,
  ANYGPU_INPLACE,
  ANYGPU_OUTPUT,
  ANYGPU_UNSET_OUTPUT,
  ANYGPU_LOCAL,
  ANYGPU_NUMBER,
  ANYGPU_NUMBERS,
  ANYGPU_BYTES
};

/* Make these with the functions at the end of this file. */
typedef struct {
  int kind;
  SEXP object;
  const void* data;
  anygpu_sizes sizes;
  double number;
} anygpu_argument;

/* The same types as cl_context, cl_device_id, cl_command_queue and cl_mem. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
typedef struct {
  struct _cl_context* context;
  struct _cl_device_id* device;
  struct _cl_command_queue* queue;
} anygpu_opencl;
typedef struct _cl_mem* anygpu_buffer;
/* NOLINTEND(bugprone-reserved-identifier) */

/* A `type` is the name of an OpenCL type, such as "double", "uint" or "float4". */
typedef struct {
  int version;

  /* Carries on with a held jump, and so never returns. */
  void (*resume)(anygpu_failure failure);

  /* An array that holds nothing yet. The next two calls, or a launch, give it values. */
  anygpu_failure (*array_new)(anygpu_array* array);
  /* as_gpu(x, type). `type` may be NULL. */
  anygpu_failure (*array_from_r)(anygpu_array array, SEXP x, const char* type);
  /* Copies `length` elements of `type` to the selected device. With NULL `data` they are zeros. */
  anygpu_failure (*array_from_memory)(anygpu_array array, const char* type, const void* data,
                                      size_t length);
  /* Its value: a plain vector if `to_host`, else wherever it is. Later updates leave that alone. */
  anygpu_failure (*array_to_r)(anygpu_array array, int to_host, SEXP* x);
  /* Copies it out, converted to `type`. `length` must be its whole length in such elements. */
  anygpu_failure (*array_to_memory)(anygpu_array array, const char* type, void* data,
                                    size_t length);
  /* How many numbers it holds: 4 for each float4, and 2 for each complex value. */
  anygpu_failure (*array_count)(anygpu_array array, size_t* count);
  /* Makes `to` hold the same value. Nothing is copied until one of them is updated. */
  anygpu_failure (*array_assign)(anygpu_array to, anygpu_array from);
  /* Lets go of its value, so that whatever shares it can be updated with no copy. Optional. */
  void (*array_clear)(anygpu_array array);

  /* gpu_kernel(). A kernel made in R does as well as one made here. */
  anygpu_failure (*kernel_new)(const anygpu_source* source, SEXP* kernel);
  /* Takes one argument for each of the kernel's parameters, in order. `range` may be NULL. */
  anygpu_failure (*launch)(SEXP kernel, const anygpu_range* range, const anygpu_argument* arguments,
                           int count);
  /* Waits for all queued work, a borrower's too. */
  anygpu_failure (*finish)(void);

  /* These two are about the device of `array`, or the selected one if that is NULL. The id is that
   * of gpu_devices(): 0 is the host, which has nothing to borrow. */
  anygpu_failure (*device_id)(anygpu_array array, int* id);
  /* The handles last as long as the session. The queue is in order. Don't release them. */
  anygpu_failure (*borrow_opencl)(anygpu_array array, anygpu_opencl* opencl);
  /* Fails unless the array is stored as `type`. Queue your work on the borrowed queue before you
   * next use the array; after that, borrow again. The buffer may be longer than the array. */
  anygpu_failure (*borrow_buffer)(anygpu_array array, const char* type, int for_writing,
                                  anygpu_buffer* buffer);
} anygpu_api;

/* The table. The first call loads anygpu, and jumps as Rf_error() does if that is missing or too
 * old. So call it before you own anything. */
static inline const anygpu_api* anygpu_connect(void) {
  typedef const anygpu_api* (*getter)(int);
  static const anygpu_api* api = NULL;
  if (api == NULL) {
    R_FindNamespace(PROTECT(Rf_mkString("anygpu")));
    UNPROTECT(1);
    api = ((getter)(void (*)(void))R_GetCCallable("anygpu", "c_api"))(ANYGPU_API_NEEDED);
  }
  return api;
}

/* Jumps, as Rf_error() does, if the call failed. */
static inline void anygpu_check(anygpu_failure failure) {
  if (failure != NULL) anygpu_connect()->resume(failure);
}

static inline anygpu_sizes anygpu_1d(size_t x) {
  const anygpu_sizes sizes = {1, {x, 0, 0}};
  return sizes;
}

static inline anygpu_sizes anygpu_2d(size_t x, size_t y) {
  const anygpu_sizes sizes = {2, {x, y, 0}};
  return sizes;
}

static inline anygpu_sizes anygpu_3d(size_t x, size_t y, size_t z) {
  const anygpu_sizes sizes = {3, {x, y, z}};
  return sizes;
}

static inline anygpu_argument anygpu_make_argument(int kind, SEXP object, const void* data,
                                                   anygpu_sizes sizes, double number) {
  const anygpu_argument argument = {kind, object, data, sizes, number};
  return argument;
}

/* An array or an R vector, for the kernel to read. */
static inline anygpu_argument anygpu_input(SEXP x) {
  return anygpu_make_argument(ANYGPU_INPUT, x, NULL, anygpu_1d(0), 0);
}

/* gpu_inplace(): the kernel updates the array, which is copied only if its value is shared. */
static inline anygpu_argument anygpu_inplace(anygpu_array array) {
  return anygpu_make_argument(ANYGPU_INPLACE, array, NULL, anygpu_1d(0), 0);
}

/* gpu_output(dim, fill): after the launch, `array` holds the new output. */
static inline anygpu_argument anygpu_output(anygpu_array array, anygpu_sizes dim, double fill) {
  return anygpu_make_argument(ANYGPU_OUTPUT, array, NULL, dim, fill);
}

/* gpu_output(dim, fill = NULL) */
static inline anygpu_argument anygpu_unset_output(anygpu_array array, anygpu_sizes dim) {
  return anygpu_make_argument(ANYGPU_UNSET_OUTPUT, array, NULL, dim, 0);
}

/* gpu_local(): `length` counts elements, not bytes. */
static inline anygpu_argument anygpu_local(size_t length) {
  return anygpu_make_argument(ANYGPU_LOCAL, NULL, NULL, anygpu_1d(length), 0);
}

/* A scalar of any type. It is an error if the parameter's type can't hold it. */
static inline anygpu_argument anygpu_number(double number) {
  return anygpu_make_argument(ANYGPU_NUMBER, NULL, NULL, anygpu_1d(0), number);
}

/* The lanes of a vector such as a float4, or a small input. */
static inline anygpu_argument anygpu_numbers(const double* numbers, size_t count) {
  return anygpu_make_argument(ANYGPU_NUMBERS, NULL, numbers, anygpu_1d(count), 0);
}

/* A struct, or an input of structs. */
static inline anygpu_argument anygpu_bytes(const void* bytes, size_t size) {
  return anygpu_make_argument(ANYGPU_BYTES, NULL, bytes, anygpu_1d(size), 0);
}

#ifdef __cplusplus
}
#endif

#endif
