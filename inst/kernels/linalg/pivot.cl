// The choice of a pivot: the largest value, and of equals the first. NaN counts as infinite, so
// that some row is always chosen.

typedef struct {
  real size;
  int row;
} Offer;

#define NO_OFFER ((Offer){-1, 0})

INLINE Offer offer_of(real value, int row) {
  return (Offer){isnan(value) ? INFINITY : fabs(value), row};
}

INLINE Offer better(Offer a, Offer b) {
  const bool takes_b = b.size > a.size || (b.size == a.size && b.row < a.row);
  return (Offer){takes_b ? b.size : a.size, takes_b ? b.row : a.row};
}

// A team is `team` neighbouring work-items, a power of two. The whole group must call it.
INLINE Offer best_of_team(local real *sizes, local int *rows, Offer own, int team) {
  const int member = ITEM & (team - 1);
  WAIT();
  for (int reach = team / 2; reach > 0; reach /= 2) {
    if (member >= reach && member < 2 * reach) sizes[ITEM] = own.size, rows[ITEM] = own.row;
    WAIT();
    if (member < reach) own = better(own, (Offer){sizes[ITEM + reach], rows[ITEM + reach]});
  }
  if (member == 0) sizes[ITEM] = own.size, rows[ITEM] = own.row;
  WAIT();
  return (Offer){sizes[ITEM - member], rows[ITEM - member]};
}
