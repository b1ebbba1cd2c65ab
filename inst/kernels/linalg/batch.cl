// Solves many small systems by Gaussian elimination with partial pivoting. Each layer of `w` is
// [a b 1], and its last two blocks become the solution and the inverse. A team of `team` work-items
// takes one layer, with a row for each member, so a small system stays in the cache.
#include "matrix.cl"
#include "pivot.cl"

// The largest sum of sizes in a member's share of these columns, or NaN.
INLINE real one_norm(CONST_MATRIX(w), int first, int end, int member, int team) {
  real most = 0;
  for (int j = first + member; j < end; j += team) {
    real sum = 0;
    for (int i = 0; i < ROWS(w); ++i) sum += fabs(AT(w, i, j));
    most = sum > most || isnan(sum) ? sum : most;
  }
  return most;
}

// `conditions` gets each matrix's condition number in the 1-norm. It is not finite if the solution
// is not.
kernel void solve_layers(MATRIX(x), MATRIX(conditions), MATRIX(w), CONST_MATRIX(a), CONST_MATRIX(b),
                         long layers, long team_size) {
  local real size_room[GROUP];
  local int row_room[GROUP];
  const int team = team_size, member = ITEM & (team - 1), n = ROWS(a);
  const long layer = get_global_id(0) / team;
  // A team beyond the last layer has no rows or columns, but must meet the barriers.
  const int rows = layer < layers ? n : 0, columns = layer < layers ? COLUMNS(w) : 0;
  const int inverse = COLUMNS(w) - n;
  TAKE_LAYER(x, layer), TAKE_LAYER(w, layer), TAKE_LAYER(a, layer), TAKE_LAYER(b, layer);
  for (int i = member; i < rows; i += team) {
    for (int j = 0; j < columns; ++j) {
      AT(w, i, j) = j < n ? AT(a, i, j) : j < inverse ? AT(b, i, j - n) : (real)(j - inverse == i);
    }
  }
  const real own_norm = one_norm(a, a_view, 0, rows, member, team);
  const real norm = best_of_team(size_room, row_room, offer_of(own_norm, 0), team).size;

  for (int k = 0; k < n; ++k) {
    WAIT_FOR_ARRAYS();
    Offer best = NO_OFFER;
    for (int i = k + member; i < rows; i += team) best = better(best, offer_of(AT(w, i, k), i));
    WAIT_FOR_ARRAYS();
    const int pivot = best_of_team(size_room, row_room, best, team).row;
    for (int j = k + member; j < columns; j += team) {
      const real value = AT(w, pivot, j);
      AT(w, pivot, j) = AT(w, k, j);
      AT(w, k, j) = value;
    }
    WAIT_FOR_ARRAYS();
    for (int i = k + 1 + member; i < rows; i += team) {
      const real share = AT(w, i, k) / AT(w, k, k);
      for (int j = k + 1; j < columns; ++j) AT(w, i, j) -= share * AT(w, k, j);
    }
  }
  for (int k = n - 1; k >= 0; --k) {
    WAIT_FOR_ARRAYS();
    for (int j = n + member; j < columns; j += team) AT(w, k, j) /= AT(w, k, k);
    WAIT_FOR_ARRAYS();
    for (int i = member; i < min(k, rows); i += team) {
      const real share = AT(w, i, k);
      for (int j = n; j < columns; ++j) AT(w, i, j) -= share * AT(w, k, j);
    }
  }
  WAIT_FOR_ARRAYS();

  for (int i = member; i < rows; i += team) {
    for (int j = 0; j < COLUMNS(x); ++j) AT(x, i, j) = AT(w, i, n + j);
  }
  const real own_inverse_norm = one_norm(w, w_view, inverse, columns, member, team) +
                                0 * one_norm(w, w_view, n, min(inverse, columns), member, team);
  const Offer most = best_of_team(size_room, row_room, offer_of(own_inverse_norm, 0), team);
  if (member == 0 && rows > 0) AT(conditions, layer, 0) = norm * most.size;
}
