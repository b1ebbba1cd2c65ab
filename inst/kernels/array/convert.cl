// Converts an array among int, float and double, one work-item per number, keeping NA.
// A value that may not fit sets `doubt`. The host then converts the array and names the value.
//
// FROM and TO are the two types.
#include <anygpu.cl>

#define JOIN(a, b) a##b
#define FOR(prefix, type) JOIN(prefix, type)

#define missing_int NA_INTEGER
#define missing_float NA_FLOAT
#define missing_double NA_DOUBLE

#define fits_int(x) (x == trunc(x) && fabs(x) < 0x1p31f)
#define fits_float(x) (!isinf((float)x) || isinf(x))
#define fits_double(x) 1

// The type in which a number of each type is examined.
#define floating_int float
#define floating_float float
#define floating_double double

kernel void convert(global TO *out, global const FROM *in, global int *doubt) {
  const size_t i = get_global_id(0);
  const FROM x = in[i];
  const FOR(floating_, FROM) examined = x;
  if (FOR(is_na_, FROM)(x)) {
    out[i] = FOR(missing_, TO);
  } else if (FOR(fits_, TO)(examined)) {
    out[i] = (TO)x;
  } else {
    atomic_or(doubt, 1);
  }
}
