// Solves many small systems by Gaussian elimination with partial pivoting. A team of work-items
// takes one layer, as `height` rows of them. It works on w = [a b 1], whose last two blocks become
// the solution and the inverse. That is in local memory if a group has ROOM for it, else in `room`.
#include "matrix.cl"
#include "pivot.cl"

#define W(i, j) w[(i) + (j) * n]
#define EACH_ROW(first, end) for (int i = (first) + down; i < min(end, rows); i += height)
#define EACH_COLUMN(first) for (int j = (first) + across; j < columns; j += team / height)

// Of the columns that this member takes in `first` to `end`: the largest sum of sizes, or NaN.
#define ONE_NORM(most, first, end)                                   \
  real most = 0;                                                     \
  for (int j = first + member; j < min(end, columns); j += team) {   \
    real sum = 0;                                                    \
    for (int i = 0; i < n; ++i) sum += fabs(W(i, j));                \
    most = sum > most || isnan(sum) ? sum : most;                    \
  }

// `conditions` gets each matrix's condition number in the 1-norm. It is not finite if the solution
// is not.
kernel void solve_layers(MATRIX(x), MATRIX(conditions), global real *room, CONST_MATRIX(a),
                         CONST_MATRIX(b), long layers, long team_size, long team_height) {
  local real size_room[GROUP];
  local int row_room[GROUP];
  const int team = team_size, height = team_height, member = ITEM & (team - 1);
  const int down = member & (height - 1), across = member / height;
  const int n = ROWS(a), inverse = n + COLUMNS(b), width = inverse + n;
  const long layer = get_global_id(0) / team;
#if ROOM
  local real near_room[ROOM];
  local real *const w = near_room + ITEM / team * n * (width + 1);
#else
  global real *const w = room + layer * n * (width + 1);
#endif
  // A team beyond the last layer has no rows or columns, but must meet the barriers.
  const int rows = layer < layers ? n : 0, columns = layer < layers ? width : 0;
  TAKE_LAYER(x, layer), TAKE_LAYER(a, layer), TAKE_LAYER(b, layer);
  EACH_COLUMN(0) EACH_ROW(0, n) {
    W(i, j) = j < n ? AT(a, i, j) : j < inverse ? AT(b, i, j - n) : (real)(j - inverse == i);
  }
  WAIT_FOR_ARRAYS();
  ONE_NORM(own_norm, 0, n)
  const real norm = best_of_team(size_room, row_room, offer_of(own_norm, 0), team).size;

  for (int k = 0; k < n; ++k) {
    WAIT_FOR_ARRAYS();
    Offer best = NO_OFFER;
    EACH_ROW(k, n) best = better(best, offer_of(W(i, k), i));
    const int pivot = best_of_team(size_room, row_room, best, height).row;
    WAIT_FOR_ARRAYS();
    for (int j = k + member; j < columns; j += team) {
      const real value = W(pivot, j);
      W(pivot, j) = W(k, j);
      W(k, j) = value;
    }
    WAIT_FOR_ARRAYS();
    EACH_ROW(k + 1, n) {
      const real share = W(i, k) / W(k, k);
      EACH_COLUMN(k + 1) W(i, j) -= share * W(k, j);
    }
  }
  for (int k = n - 1; k >= 0; --k) {
    WAIT_FOR_ARRAYS();
    for (int j = n + member; j < columns; j += team) W(k, j) /= W(k, k);
    WAIT_FOR_ARRAYS();
    EACH_ROW(0, k) {
      const real share = W(i, k);
      EACH_COLUMN(n) W(i, j) -= share * W(k, j);
    }
  }
  WAIT_FOR_ARRAYS();

  EACH_COLUMN(n) EACH_ROW(0, n) {
    if (j - n < COLUMNS(x)) AT(x, i, j - n) = W(i, j);
  }
  ONE_NORM(solution_norm, n, inverse)
  ONE_NORM(inverse_norm, inverse, width)
  const Offer most =
      best_of_team(size_room, row_room, offer_of(inverse_norm + 0 * solution_norm, 0), team);
  if (member == 0 && rows > 0) AT(conditions, layer, 0) = norm * most.size;
}
