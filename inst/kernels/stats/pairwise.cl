// The covariance or correlation of each pair of columns, over the rows in which neither is missing.
// Each pair has means of its own, so it takes two passes. A team of work-items takes one pair.
#include "../linalg/matrix.cl"

INLINE real4 over_team(local real4 *room, real4 own, int team, bool sums) {
  const int member = ITEM & (team - 1);
  WAIT();
  room[ITEM] = own;
  for (int reach = team / 2; reach > 0; reach /= 2) {
    WAIT();
    if (member < reach && (sums || room[ITEM].z == 0)) {
      room[ITEM] = sums ? room[ITEM] + room[ITEM + reach] : room[ITEM + reach];
    }
  }
  WAIT();
  return room[ITEM - member];
}

#define EACH_KNOWN(statement)                    \
  _Pragma("unroll 4") for (int k = member; k < rows; k += team) { \
    const real a = AT(x, k, i), b = AT(y, k, j); \
    if (!isnan(a) && !isnan(b)) statement;       \
  }

// With `is_upper`, the two are one matrix, and only the upper triangle is set. `flags` get 1 if a
// correlation has a constant column, and if a sum has left the range in which it keeps its digits.
kernel void relate_pairs(MATRIX(out), global int *flags, CONST_MATRIX(x), CONST_MATRIX(y),
                         long team_size, long scales, long is_upper) {
  local real4 room[GROUP];
  const int team = team_size, member = ITEM & (team - 1);
  const long pair = get_global_id(0) / team, i = pair % ROWS(out), j = pair / ROWS(out);
  const int rows = j < COLUMNS(out) && (!is_upper || i <= j) ? ROWS(x) : 0;

  // Means are taken from one of the values, so that a constant's is exact.
  real4 sums = 0;
  for (int k = member; k < rows && sums.z == 0; k += team) {
    const real a = AT(x, k, i), b = AT(y, k, j);
    sums = (real4)(a, b, !isnan(a) && !isnan(b), 0);
  }
  const real4 origin = over_team(room, sums, team, false);
  sums = 0;
  EACH_KNOWN(sums += (real4)(a - origin.x, b - origin.y, 1, 0))
  sums = over_team(room, sums, team, true);
  const real count = sums.z;
  const real x_mean = origin.x + sums.x / count, y_mean = origin.y + sums.y / count;
  sums = 0;
  EACH_KNOWN({
    const real u = a - x_mean;
    const real v = b - y_mean;
    sums += (real4)(u * u, v * v, u * v, u != 0 && v != 0);
  })
  sums = over_team(room, sums, team, true);
  if (member > 0 || rows == 0) return;

  const bool is_flat = sums.x == 0 || sums.y == 0;
  const bool is_tiny = sums.w > 0 && fmin(sums.x, sums.y) < REAL_MIN / REAL_EPSILON;
  if (count >= 2 && scales && is_flat) atomic_or(&flags[0], 1);
  if (count >= 2 && (is_tiny || !isfinite(sums.x + sums.y))) atomic_or(&flags[1], 1);
  const real share = clamp(sums.z / (sqrt(sums.x) * sqrt(sums.y)), (real)-1, (real)1);
  const real correlation = is_flat ? NA_REAL : is_upper && i == j ? 1 : share;
  AT(out, i, j) = count < 2 ? NA_REAL : scales ? correlation : sums.z / (count - 1);
}
