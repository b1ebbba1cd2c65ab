// Order statistics, found without sorting. keys.h says which arrays it takes.
#pragma once

#include <vector>

#include "array/keys.h"

namespace anygpu {

// The values that would be at these places, counted from 0, if `x` were sorted. The places rise,
// and are all before the missing values.
std::vector<double> select_ranks(const Array& x, const Census& census,
                                 const std::vector<uint32_t>& ranks);

// For more ranks than this, a digit would be so short that sorting is faster.
constexpr size_t max_ranks = 256;

}  // namespace anygpu
