#include "kernel/values.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "system/error.h"

namespace anygpu {
namespace {

// inst/kernels/anygpu.cl has the same marks for kernels.
constexpr int32_t na_integer = std::numeric_limits<int32_t>::min();
constexpr uint64_t na_double = 0x7FF00000000007A2U;
constexpr uint32_t na_float = 0x7FC007A2U;
constexpr uint16_t na_half = 0x7FA2U;

struct Half {
  uint16_t bits;
};

template <class To, class From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

bool is_na(double x) {
  return std::isnan(x) && static_cast<uint32_t>(same_bits<uint64_t>(x)) == 1954;
}

Half to_half(double x) {
  const unsigned sign = std::signbit(x) ? 0x8000U : 0;
  const double size = std::fabs(x);
  unsigned bits = std::isnan(x) ? 0x7E00U : 0x7C00U;
  if (size < 65520) {
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    bits = static_cast<unsigned>(((exponent + 14) << 10) +
                                 std::lrint(std::ldexp(size, 10 - exponent)));
  }
  return {is_na(x) ? na_half : static_cast<uint16_t>(sign | bits)};
}

// Exact for all but 64-bit integers.
template <class T>
double to_double(T x) {
  if constexpr (std::is_same_v<T, Half>) {
    if ((x.bits & 0x7FFF) == na_half) return same_bits<double>(na_double);
    const int exponent = (x.bits >> 10) & 31;
    const int fraction = x.bits & 1023;
    double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return (x.bits & 0x8000) != 0 ? -size : size;
  } else if constexpr (std::is_same_v<T, float>) {
    const bool missing = ((same_bits<uint32_t>(x) | 0x00400000U) & 0x7FFFFFFFU) == na_float;
    return missing ? same_bits<double>(na_double) : x;
  } else if constexpr (std::is_same_v<T, int32_t>) {
    return x == na_integer ? same_bits<double>(na_double) : x;
  } else {
    return static_cast<double>(x);
  }
}

// False if `x` does not fit. Floating types round; integer types never do.
template <class T>
bool from_double(double x, T& result) {
  if constexpr (std::is_same_v<T, double>) {
    result = x;
    return true;
  } else if constexpr (std::is_same_v<T, Half>) {
    result = to_half(x);
    return (result.bits & 0x7FFF) != 0x7C00 || std::isinf(x);
  } else if constexpr (std::is_same_v<T, float>) {
    result = is_na(x) ? same_bits<float>(na_float) : static_cast<float>(x);
    return !std::isinf(result) || std::isinf(x);
  } else {
    constexpr auto least = static_cast<double>(std::numeric_limits<T>::min());
    constexpr double beyond = 2 * static_cast<double>(T{1} << (std::numeric_limits<T>::digits - 1));
    if (x >= least && x < beyond) {
      result = static_cast<T>(x);
      return static_cast<double>(result) == x;
    }
    if constexpr (std::is_same_v<T, int32_t>) result = na_integer;
    return std::is_same_v<T, int32_t> && is_na(x);
  }
}

std::string describe(double x) {
  if (std::isnan(x)) return is_na(x) ? "NA" : "NaN";
  if (std::isinf(x)) return x > 0 ? "Inf" : "-Inf";
  std::ostringstream text;
  text.precision(std::strtod(concat(x).c_str(), nullptr) == x ? 15 : 17);
  text << x;
  return text.str();
}

template <class Visit>
void with_r_type(Scalar scalar, Visit visit) {
  if (scalar == Scalar::u8) return visit(uint8_t{});
  return scalar == Scalar::i32 ? visit(int32_t{}) : visit(double{});
}

template <class Visit>
void with_type(Scalar scalar, Visit visit) {
  if (scalar == Scalar::i8) return visit(int8_t{});
  if (scalar == Scalar::i16) return visit(int16_t{});
  if (scalar == Scalar::u16) return visit(uint16_t{});
  if (scalar == Scalar::u32) return visit(uint32_t{});
  if (scalar == Scalar::i64) return visit(int64_t{});
  if (scalar == Scalar::u64) return visit(uint64_t{});
  if (scalar == Scalar::f16) return visit(Half{});
  if (scalar == Scalar::f32) return visit(float{});
  return with_r_type(scalar, visit);
}

// Calls step(place in R, place in the layout) for each number.
template <class Step>
void each_place(size_t count, bool padded, Step step) {
  if (padded) {
    for (size_t i = 0; i < count; ++i) step(i, i + i / 3);
  } else {
    for (size_t i = 0; i < count; ++i) step(i, i);
  }
}

// Raw goes to char as bytes, since that is how text reaches a kernel.
bool has_same_bytes(Scalar r_scalar, Layout layout) {
  return !layout.padded &&
         (r_scalar == layout.scalar || (r_scalar == Scalar::u8 && layout.scalar == Scalar::i8));
}

}  // namespace

void Misfit::report(const std::string& name) const {
  if (is_result) {
    fail(Fault::argument, name, " has the ", facts(type).name, " value ", value,
         ", which an R double can't hold exactly.");
  }
  fail(Fault::argument, name, " has the value ", value, ", which does not fit the type ",
       facts(type).name, ".");
}

void encode(const Values& values, Layout layout, void* encoded, Rounding rounding) {
  if (values.count == 0) return;
  if (has_same_bytes(values.scalar, layout)) {
    std::memcpy(encoded, values.data, layout.bytes(values.count));
    return;
  }
  if (layout.padded) std::memset(encoded, 0, layout.bytes(values.count));
  with_r_type(values.scalar, [&](auto r_type) {
    with_type(layout.scalar, [&](auto type) {
      const auto* from = static_cast<const decltype(r_type)*>(values.data);
      auto* to = static_cast<decltype(type)*>(encoded);
      const bool exact = rounding == Rounding::forbidden;
      each_place(values.count, layout.padded, [=](size_t i, size_t place) {
        const double x = to_double(from[i]);
        if (!from_double(x, to[place]) || (exact && !std::isnan(x) && to_double(to[place]) != x)) {
          throw Misfit{describe(x), layout.scalar, false};
        }
      });
    });
  });
}

void decode(const void* encoded, Layout layout, const Values& values) {
  if (values.count == 0) return;
  if (has_same_bytes(values.scalar, layout)) {
    std::memcpy(values.data, encoded, layout.bytes(values.count));
    return;
  }
  with_r_type(values.scalar, [&](auto r_type) {
    with_type(layout.scalar, [&](auto type) {
      using Type = decltype(type);
      const auto* from = static_cast<const Type*>(encoded);
      auto* to = static_cast<decltype(r_type)*>(values.data);
      each_place(values.count, layout.padded, [=](size_t i, size_t place) {
        const double x = to_double(from[place]);
        if constexpr (std::is_integral_v<Type> && sizeof(Type) == 8) {
          Type back = 0;
          if (!from_double(x, back) || back != from[place]) {
            throw Misfit{std::to_string(from[place]), layout.scalar, true};
          }
        }
        from_double(x, to[i]);
      });
    });
  });
}

}  // namespace anygpu
