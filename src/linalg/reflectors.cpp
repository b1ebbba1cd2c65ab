#include "linalg/reflectors.h"

#include <algorithm>

#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/routine.h"
#include "linalg/triangular.h"

namespace anygpu {
namespace {

// A product this deep is no longer bound by memory on an H100.
constexpr size_t block_size = 256;

// Q is 1 - U T U', where the inverse of T is the unit upper triangle of U' U (Puglisi, 1992).
void reflect_block(const Reflectors& block, const Matrix& c, bool is_transposed) {
  const size_t count = block.count();
  const Matrix u = c.another(c.rows, count);
  Routine routine(c, "linalg/reflectors.cl");
  routine.launch("unpack_reflectors", routine.groups_for(u.rows) * count, 64, u, block.stored,
                 block.heads);
  const Triangle overlaps = {c.another(count, count), true, true};
  multiply_upper(overlaps.matrix, u.t(), u, Into::replace);
  const Matrix shares = c.another(count, c.columns);
  multiply(shares, u.t(), c);
  solve_triangular(is_transposed ? overlaps.t() : overlaps, shares);
  multiply(c, u, shares, Into::subtract);
}

}  // namespace

void reflect(const Reflectors& reflectors, const Matrix& c, bool is_transposed) {
  if (c.size() == 0) return;
  // A block is much smaller than `c`, or U' U would be most of the work, and U of the workspace.
  const size_t size = std::clamp(power_of_two_below(std::min(c.rows / 8, c.columns)),
                                 Routine::widest_panel, block_size);
  const size_t blocks = divide_up(reflectors.count(), size);
  for (size_t turn = 0; turn < blocks; ++turn) {
    const size_t first = (is_transposed ? turn : blocks - 1 - turn) * size;
    reflect_block(reflectors.range(first, std::min(size, reflectors.count() - first)),
                  c.from(first, 0), is_transposed);
  }
}

}  // namespace anygpu
