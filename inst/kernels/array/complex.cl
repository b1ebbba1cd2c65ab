// Complex numbers as double2: x is the real part, and y the imaginary.
typedef double2 type_z;
typedef double2 stored_z;
#define NA_z ((double2)(NA_d, NA_d))
#define IS_WHOLE_z 0
#define IS_COMPLEX_z 1
#define missing_z(a) (isnan((a).x) || isnan((a).y))
#define is_na_z(a) (is_na_d((a).x) || is_na_d((a).y))

INLINE int is_infinite_z(double2 a) { return isinf(a.x) || isinf(a.y); }

// The direction of an infinite number, or else the number with 0 for each NaN.
INLINE double2 direction(double2 a) {
  if (is_infinite_z(a)) return copysign((double2)(isinf(a.x) != 0, isinf(a.y) != 0), a);
  return (double2)(isnan(a.x) ? 0 : a.x, isnan(a.y) ? 0 : a.y);
}

INLINE double2 plain_product(double2 a, double2 b) {
  return (double2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// As in C, a product with an infinity stays infinite.
INLINE double2 times_z(double2 a, double2 b) {
  const double2 product = plain_product(a, b);
  const int is_lost =
      isnan(product.x) && isnan(product.y) && (is_infinite_z(a) || is_infinite_z(b));
  return is_lost ? (double)INFINITY * plain_product(direction(a), direction(b)) : product;
}

// Smith's method, which divides by the larger part first so that nothing overflows on the way.
INLINE double2 over_z(double2 a, double2 b) {
  if (b.x == 0 && b.y == 0) return a / b.x;
  if (is_infinite_z(b) && isfinite(a.x) && isfinite(a.y)) return 0;
  if (fabs(b.x) <= fabs(b.y)) {
    const double ratio = b.x / b.y;
    return (double2)(a.x * ratio + a.y, a.y * ratio - a.x) / (b.x * ratio + b.y);
  }
  const double ratio = b.y / b.x;
  return (double2)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}

// Times i, and divided by i.
INLINE double2 turn(double2 a) { return (double2)(-a.y, a.x); }
INLINE double2 turn_back(double2 a) { return (double2)(a.y, -a.x); }

// A real number keeps an imaginary part of 0, even beside an overflow.
INLINE double times_sine(double size, double angle) {
  return angle == 0 ? angle : size * sin(angle);
}

INLINE double2 exp_z(double2 a) {
  const double size = exp(a.x);
  return (double2)(size * cos(a.y), times_sine(size, a.y));
}

INLINE double2 log_z(double2 a) {
  const double size = hypot(a.x, a.y);
  // Near the unit circle, the logarithm of the rounded size would have no right digits.
  const double large = fmax(fabs(a.x), fabs(a.y)), small = fmin(fabs(a.x), fabs(a.y));
  const double near = log1p(fma(small, small, (large - 1) * (large + 1))) / 2;
  return (double2)(size > 0.7 && size < 1.4 ? near : log(size), atan2(a.y, a.x));
}

INLINE double2 sqrt_z(double2 a) {
  if (isinf(a.y)) return (double2)(INFINITY, a.y);
  const double large = sqrt(fabs(a.x) / 2 + hypot(a.x / 2, a.y / 2));
  const double small = large == 0 ? 0 : fabs(a.y) / (2 * large);
  return a.x >= 0 ? (double2)(large, copysign(small, a.y)) : (double2)(small, copysign(large, a.y));
}

INLINE double2 sinh_z(double2 a) {
  return (double2)(sinh(a.x) * cos(a.y), times_sine(cosh(a.x), a.y));
}

INLINE double2 cosh_z(double2 a) {
  return (double2)(cosh(a.x) * cos(a.y), times_sine(sinh(a.x), a.y));
}

INLINE double2 tanh_z(double2 a) {
  const double s = sinh(a.x), c = cos(a.y), below = s * s + c * c;
  return (double2)(fabs(a.x) > 25 ? sign(a.x) : s * cosh(a.x) / below, sin(a.y) * c / below);
}

// The inverse functions follow Kahan, "Branch cuts for complex elementary functions" (1987). On a
// cut he takes the side from the sign of zero, where R takes it from the sign of the other part.
INLINE void roots_beside(double2 a, double2* of_one_less, double2* of_one_more) {
  if (a.y == 0 && fabs(a.x) > 1) a.y = copysign(0.0, -a.x);
  *of_one_less = sqrt_z((double2)(1 - a.x, -a.y));
  *of_one_more = sqrt_z((double2)(1 + a.x, a.y));
}

INLINE double2 asin_z(double2 a) {
  double2 p, q;
  roots_beside(a, &p, &q);
  return (double2)(atan2(a.x, p.x * q.x - p.y * q.y), asinh(p.x * q.y - p.y * q.x));
}

INLINE double2 acos_z(double2 a) {
  double2 p, q;
  roots_beside(a, &p, &q);
  return (double2)(2 * atan2(p.x, q.x), asinh(q.x * p.y - q.y * p.x));
}

INLINE double2 atan_z(double2 a) {
  const double x = a.x == 0 && fabs(a.y) > 1 ? copysign(0.0, a.y) : a.x, y = fabs(a.y);
  // Out here the squares would overflow, and the function is pi / 2 - 1 / a.
  if (fabs(x) > 1e150 || y > 1e150) {
    return (double2)(copysign(M_PI_2, x), -over_z((double2)(1, 0), a).y);
  }
  const double to_pole = hypot(x, 1 - y);
  const double twice = to_pole < 0.5 ? log(hypot(x, 1 + y)) - log(to_pole)
                                     : log1p(4 * y / (x * x + (1 - y) * (1 - y))) / 2;
  return (double2)(atan2(2 * x, (1 - y) * (1 + y) - x * x) / 2, copysign(twice / 2, a.y));
}

INLINE double2 round_to_z(double2 a, double digits) {
  return (double2)(round_to_d(a.x, digits), round_to_d(a.y, digits));
}

// Both parts keep the decimal places that give the larger finite one so many digits.
INLINE double2 signif_to_z(double2 a, double digits) {
  const double size = fmax(isfinite(a.x) ? fabs(a.x) : 0, isfinite(a.y) ? fabs(a.y) : 0);
  if (size == 0) return a;
  const double places = digits - 1 - floor(log10(size));
  // Near the smallest numbers, one power of ten would overflow.
  return places <= 300 ? round_to_z(a, places) : round_to_z(a * 1e100, places - 100) / 1e100;
}

// As in R, a whole power of modest size is made of products, so that (1+1i)^2 is exactly 2i.
INLINE double2 power_z(double2 a, double2 b) {
  if (b.x == 0 && b.y == 0) return (double2)(1, 0);
  if (a.x == 0 && a.y == 0) return b.y == 0 ? (double2)(power_d(0, b.x), 0) : (double2)(NAN, NAN);
  if (b.y != 0 || b.x != floor(b.x) || fabs(b.x) > 65536) return exp_z(times_z(b, log_z(a)));
  double2 result = (double2)(1, 0);
  for (int left = (int)fabs(b.x); left > 0; left /= 2, a = times_z(a, a)) {
    if (left % 2 != 0) result = fabs(b.x) == 1 ? a : times_z(result, a);
  }
  return b.x < 0 ? over_z((double2)(1, 0), result) : result;
}
