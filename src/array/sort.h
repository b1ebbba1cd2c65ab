// A stable sort in R's order, and ranks. keys.h says which arrays they take.
#pragma once

#include "array/keys.h"

namespace anygpu {

// Where NA and NaN go. They keep their order among themselves.
enum class Missing : uint8_t { last, first, dropped };

struct SortRequest {
  bool is_decreasing = false;
  Missing missing = Missing::last;
  bool wants_values = true;
  bool wants_places = false;
};

// Only what was asked for is set.
struct Sorted {
  Array values;
  Array places;  // integers: where each value came from, counted from 1
};

Sorted sort_stably(const Array& x, const SortRequest& request);

enum class Ties : uint8_t { average, first, last, max, min };

// Doubles for Ties::average, and otherwise integers. Missing::dropped gives those values NA.
Array ranks_of(const Array& x, Ties ties, Missing missing);

}  // namespace anygpu
