// The place in a `dist` object of n points at which column j would have row 0.
#define COLUMN_START(j, n) ((long)(j) * (n) - (long)(j) * ((j) + 3) / 2 - 1)
