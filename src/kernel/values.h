// Converts between R's three kinds of storage and OpenCL's scalars, keeping NA.
#pragma once

#include <cstddef>
#include <string>

#include "kernel/element.h"

namespace anygpu {

// Numbers as R holds them: u8 for raw, i32 for integer and logical, f64 for double and complex.
struct Values {
  Scalar scalar = Scalar::f64;
  void* data = nullptr;
  size_t count = 0;

  Layout layout() const { return {scalar, false}; }
  Values part(size_t first, size_t length) const {
    return {scalar, static_cast<char*>(data) + layout().bytes(first), length};
  }
};

// The storage that R gets for an OpenCL scalar.
constexpr Scalar r_storage(Scalar scalar) {
  if (scalar == Scalar::u8) return scalar;
  return holds_all(Scalar::i32, scalar) ? Scalar::i32 : Scalar::f64;
}

// Thrown for a value that the other type can't hold. Whoever catches it knows the array's name.
struct Misfit {
  std::string value;
  Scalar type;
  bool is_result;  // it was on its way to R

  [[noreturn]] void report(const std::string& name) const;
};

enum class Rounding { allowed, forbidden };

// Writes layout.bytes(values.count) bytes.
void encode(const Values& values, Layout layout, void* encoded,
            Rounding rounding = Rounding::allowed);

// `values.scalar` is r_storage(layout.scalar), or wider.
void decode(const void* encoded, Layout layout, const Values& values);

}  // namespace anygpu
