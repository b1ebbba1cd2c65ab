#include "stats/pairwise.h"

#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {

Relations relate_pairs(const Matrix& x, const Matrix& y, bool is_symmetric, bool scales) {
  Routine routine(x, "stats/pairwise.cl");
  const Matrix out = x.another(x.columns, y.columns);
  const Array flags = zero_integers(x.context(), 2);
  // A member's rows outweigh the team's sums.
  const size_t team = std::min(routine.group(), power_of_two_below(x.rows / 24));
  routine.launch("relate_pairs", routine.groups_for(out.size() * team), x.rows / team * 32 + 64,
                 out, flags, x, y, team, scales, is_symmetric);
  if (is_symmetric) mirror(out);
  Indices raised(2);
  flags.read(0, {Scalar::i32, raised.data(), raised.size()});
  if (raised[1] != 0) throw Declined();
  return {out, raised[0] != 0};
}

}  // namespace anygpu
