// R's functions of floating-point numbers, where OpenCL lacks them or treats an edge otherwise.
// operations.cl includes this once for each LETTER. No literal here may be a double.
#define T OF(type_, LETTER)
#define F(name) OF(name, LETTER)

INLINE int F(is_nan_)(T a) { return isnan(a) && !F(is_na_)(a); }

INLINE int F(is_pole_)(T a) { return a <= 0 && a == floor(a); }

// Unlike C, R gives 0 no sign, and has no power of a negative number by an infinite one.
INLINE T F(power_)(T a, T b) {
  if (b == 2) return a * a;
  if (a == 1 || b == 0) return 1;
  if (a < 0 && (isinf(b) || b != floor(b))) return NAN;
  const T power = pow(a, b);
  return a == 0 || (isinf(a) && b < 0) ? fabs(power) : power;
}

INLINE T F(modulo_)(T a, T b) {
  const T rest = fmod(a, b);
  if (rest != 0 && (rest < 0) == (b < 0)) return rest;
  // A remainder that not even R's long double can tell from the divisor is 0.
  const T share = fabs(rest / b);
  return rest == 0 || (share > 0 && share < 0x1p-65f && fabs(b) <= 0x1p63f) ? 0 : rest + b;
}

INLINE T F(quotient_)(T a, T b) {
  const T ratio = a / b;
  if (!(fabs(ratio) * F(EPSILON_) <= 1)) return ratio;
  if (fabs(ratio) < 1) return a != 0 && (a < 0) != (b < 0) ? -1 : 0;
  // The ratio may have been rounded across a whole number. The exact remainder tells.
  const T whole = floor(ratio);
  return whole + floor(fma(-whole, b, a) / b);
}

// For a whole power from 0 up. Unlike pow() and exp10(), it is exact wherever that is possible.
INLINE T F(ten_to_)(int power) {
  T result = 1;
  for (T factor = 10; power > 0; power /= 2, factor *= factor) {
    if (power % 2 != 0) result *= factor;
  }
  return result;
}

// Of the two numbers with that many digits on either side of `a`, the nearer as stored; on a tie,
// the even one.
INLINE T F(round_to_)(T a, T digits) {
  if (!isfinite(a) || a == 0) return a;
  const T size = fabs(a);
  if (digits + (logb(size) + 0.5f) * log10((T)2) > F(DIGITS_)) return a;
  const T power = F(ten_to_)((int)fabs(digits));
  const T scale = digits < 0 ? 1 / power : power;
  const T lower = floor(size * scale);
  const T down = lower / scale, up = ceil(size * scale) / scale;
  const int goes_down =
      size - down < up - size || (size - down == up - size && fmod(lower, 2) == 0);
  return copysign(goes_down ? down : up, a);
}

INLINE T F(signif_to_)(T a, T digits) {
  if (!isfinite(a) || a == 0) return a;
  const int places = (int)digits - 1 - (int)floor(log10(fabs(a)));
  if (places <= 0) {
    const T unit = F(ten_to_)(-places), nearest = rint(a / unit) * unit;
    return isinf(nearest) ? trunc(a / unit) * unit : nearest;
  }
  // Near the smallest numbers, one power of ten would overflow.
  const int first = min(places, F(DECADES_));
  const T scale = F(ten_to_)(first), rest = F(ten_to_)(places - first);
  return rint(a * scale * rest) / scale / rest;
}

// The second term is what the sum lost.
INLINE T F(log1p_)(T a) {
#if IS_CPU
  const T sum = 1 + a;
  return sum == 1 || sum == INFINITY ? a : F(log_)(sum) - (sum > 0 ? (sum - 1 - a) / sum : 0);
#else
  return log1p(a);
#endif
}

INLINE T F(tanpi_)(T a) {
  const T turn = a - rint(a);
  if (fabs(turn) == 0.5f) return NAN;
  return fabs(turn) == 0.25f ? 4 * turn : tanpi(turn);
}

// Both polygammas reflect a negative number, step up to 16 by the recurrence, and end with the
// asymptotic series, whose coefficients are Bernoulli's numbers.
INLINE T F(digamma_)(T a) {
  if (F(is_pole_)(a)) return NAN;
  T sum = a < 0 ? -F(PI_) * cospi(a) / sinpi(a) : 0;
  T x = a < 0 ? 1 - a : a;
  for (; x < 16; x += 1) sum -= 1 / x;
  const T w = 1 / (x * x);
  const T tail = (T)1 / 240 - w * ((T)1 / 132 - w * 691 / 32760);
  return sum +
         (log(x) - 1 / (2 * x) - w * ((T)1 / 12 - w * ((T)1 / 120 - w * ((T)1 / 252 - w * tail))));
}

INLINE T F(trigamma_)(T a) {
  if (F(is_pole_)(a)) return INFINITY;
  T sum = 0;
  T x = a < 0 ? 1 - a : a;
  for (; x < 16; x += 1) sum += 1 / (x * x);
  const T w = 1 / (x * x);
  const T tail = (T)1 / 30 - w * ((T)5 / 66 - w * 691 / 2730);
  sum += (1 + 1 / (2 * x) + w * ((T)1 / 6 - w * ((T)1 / 30 - w * ((T)1 / 42 - w * tail)))) / x;
  const T cosecant = F(PI_) / sinpi(a);
  return a < 0 ? cosecant * cosecant - sum : sum;
}

// In the lower tail erfc() magnifies the rounding of its argument, so that is put back.
INLINE T F(normal_probability_)(T a) {
  const T root = sqrt((T)0.5f);
  const T t = -a * root;
  const T probability = erfc(t) / 2;
  if (!(t > 1 && probability > 0)) return probability;
  const T lost = fma(-a, root, -t) + t * fma(-root, root, (T)0.5f);
  return fma(-2 * t * lost, probability, probability);
}

#undef T
#undef F
