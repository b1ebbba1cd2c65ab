// Many small systems at once.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

struct Solutions {
  Matrix x;
  // The layers that are not finite, or that R's test against the tolerance may find singular.
  std::vector<size_t> doubtful;
};

// One for each layer. A `b` with no columns asks for the inverses.
Solutions solve_layers(const Matrix& a, const Matrix& b, double tolerance);

}  // namespace anygpu
