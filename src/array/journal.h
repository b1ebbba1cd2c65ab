// Assignment to a few places, at a cost that does not grow with the array.
//
// Nothing can prove that the old array is no longer wanted, since R may not have collected it yet.
// So the new one takes over its buffer, and the values that are overwritten go into a journal. If
// the old one is needed after all, it is restored from a copy of the buffer and the journal.
#pragma once

#include <vector>

#include "array/expression.h"

namespace anygpu {

// `x` with `values`, recycled, at `places`. These are distinct and within `x`, and the types agree.
Expression updated(const Expression& x, const std::vector<double>& places,
                   const Expression& values);

// The values of a node that is_superseded().
Array restored(const Node& node);

}  // namespace anygpu
