// Compiles only if every code, constant and function in src/opencl/api.h agrees with Khronos's
// headers. tools/lint runs it.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <type_traits>

#include "opencl/api.h"

#define SAME_VALUE(name, value) static_assert(anygpu::cl::name == CL_##name);
ANYGPU_CL_CODES(SAME_VALUE)
ANYGPU_CL_CONSTANTS(SAME_VALUE)

#define SAME_TYPE(result, name, parameters) \
  static_assert(std::is_same_v<decltype(anygpu::cl::name), decltype(&::cl##name)>);
ANYGPU_CL_FUNCTIONS(SAME_TYPE)
