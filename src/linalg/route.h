// The one place that chooses the kernel of a matrix product.
#pragma once

#include <optional>

#include "linalg/product.h"

namespace anygpu {

enum class Route { portable, tensor, clblast };

// For tests and benchmarks: the route of every product that it can take.
inline std::optional<Route> forced_route;

void run_product(const Product& product);

// The route of a large product on this device, in words. It starts nothing.
std::string describe_route(const Device& device, bool is_single);

}  // namespace anygpu
