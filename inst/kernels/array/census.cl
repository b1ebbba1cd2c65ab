// Finds what a sort or a selection must know of the values to choose their keys. Each group writes
// one Census of its chunk, and the host joins them.
#include "keys.cl"

// As in keys.h.
typedef struct {
  long least, greatest;  // levels
  ulong bits;            // those that are set in any level
  uint missing;
  uint plain_zeros;  // not -0
} Census;

kernel void take_census(global Census *out, global const Bits *values, uint count, uint chunk) {
  local Census found[GROUP];
  const uint me = get_local_id(0);
  Level least = (Level)~SIGN, greatest = (Level)SIGN;
  Bits bits = 0;
  uint missing = 0, plain_zeros = 0;
  FOR_CHUNK(x, values, count, chunk, {
    const Level level = level_of(x, 0);
    plain_zeros += x == 0;
    if (is_missing(x)) {
      ++missing;
    } else {
      least = min(least, level);
      greatest = max(greatest, level);
      bits |= level;
    }
  })
  local Census *mine = found + me;
  mine->least = least;
  mine->greatest = greatest;
  mine->bits = bits;
  mine->missing = missing;
  mine->plain_zeros = plain_zeros;
  for (uint step = GROUP / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) {
      mine->least = min(mine->least, mine[step].least);
      mine->greatest = max(mine->greatest, mine[step].greatest);
      mine->bits |= mine[step].bits;
      mine->missing += mine[step].missing;
      mine->plain_zeros += mine[step].plain_zeros;
    }
  }
  if (me == 0) out[this_group()] = *mine;
}
