// What `#include <anygpu.cl>` gives a kernel: the type `real`, and R's missing values.
//
// R marks a missing double as a NaN whose low 32 bits are 1954, and a missing integer or logical
// as INT_MIN. anygpu marks a missing float as a NaN whose low 22 bits are 1954.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define NA_INTEGER (-2147483647 - 1)
#define NA_LOGICAL NA_INTEGER
#define NA_FLOAT as_float(0x7FC007A2u)
#define NA_DOUBLE as_double(0x7FF80000000007A2ul)

// These are true for NA alone. isnan() is true for NA and NaN, like R's is.na().
static inline int is_na_int(int x) { return x == NA_INTEGER; }
static inline int is_na_float(float x) { return (as_uint(x) & 0x7FBFFFFFu) == 0x7F8007A2u; }
#ifdef cl_khr_fp64
static inline int is_na_double(double x) {
  return (as_ulong(x) & 0x7FF00000FFFFFFFFul) == 0x7FF00000000007A2ul;
}
#endif

#ifdef ANYGPU_REAL_IS_FLOAT
typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
#define NA_REAL NA_FLOAT
#define REAL_EPSILON FLT_EPSILON
#define REAL_MAX FLT_MAX
#define REAL_PI M_PI_F
#define is_na_real is_na_float
#elif defined(cl_khr_fp64)
typedef double real;
typedef double2 real2;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
#define NA_REAL NA_DOUBLE
#define REAL_EPSILON DBL_EPSILON
#define REAL_MAX DBL_MAX
#define REAL_PI M_PI
#define is_na_real is_na_double
#endif
