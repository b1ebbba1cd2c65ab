// The types that an array's elements can have in OpenCL C.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace anygpu {

enum class Scalar : uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

struct ScalarFacts {
  std::string_view name;
  size_t bytes;
  int digits;  // every whole number below 2^digits is held exactly
  bool is_signed;
  bool is_floating;
};

constexpr std::array<ScalarFacts, 11> scalar_facts = {{{"char", 1, 7, true, false},
                                                       {"uchar", 1, 8, false, false},
                                                       {"short", 2, 15, true, false},
                                                       {"ushort", 2, 16, false, false},
                                                       {"int", 4, 31, true, false},
                                                       {"uint", 4, 32, false, false},
                                                       {"long", 8, 63, true, false},
                                                       {"ulong", 8, 64, false, false},
                                                       {"half", 2, 11, true, true},
                                                       {"float", 4, 24, true, true},
                                                       {"double", 8, 53, true, true}}};

constexpr const ScalarFacts& facts(Scalar scalar) {
  return scalar_facts[static_cast<size_t>(scalar)];
}

// Whether every value of `narrow` is a value of `wide`.
constexpr bool holds_all(Scalar wide, Scalar narrow) {
  const ScalarFacts& w = facts(wide);
  const ScalarFacts& n = facts(narrow);
  return w.digits >= n.digits && (w.is_signed || !n.is_signed) && (w.is_floating || !n.is_floating);
}

// How numbers lie in memory. Only 3-vectors differ from a plain run: each is padded to 4.
struct Layout {
  Scalar scalar = Scalar::f64;
  bool padded = false;

  // The bytes before number `count`.
  size_t bytes(size_t count) const {
    return (padded ? count + count / 3 : count) * facts(scalar).bytes;
  }
  bool operator==(const Layout& other) const {
    return scalar == other.scalar && padded == other.padded;
  }
  bool operator!=(const Layout& other) const { return !(*this == other); }
};

// A scalar, a vector of `lanes` scalars, or a struct, which counts as `lanes` of uchar.
struct Element {
  Scalar scalar = Scalar::f64;
  size_t lanes = 1;
  bool is_struct = false;

  Layout layout() const { return {scalar, lanes == 3 && !is_struct}; }
  size_t bytes() const { return layout().bytes(lanes); }
};

// Reads a built-in name such as "uint" or "float4".
inline std::optional<Element> builtin_element(std::string_view name) {
  for (size_t i = 0; i < scalar_facts.size(); ++i) {
    const std::string_view stem = scalar_facts[i].name;
    if (name.substr(0, stem.size()) != stem) continue;
    for (const size_t lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
      if (name.substr(stem.size()) == (lanes == 1 ? "" : std::to_string(lanes))) {
        return Element{static_cast<Scalar>(i), lanes, false};
      }
    }
  }
  return std::nullopt;
}

}  // namespace anygpu
