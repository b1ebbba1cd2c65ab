// One explicit step of the heat equation on a plate whose edges lose no heat.
// The plate is an R matrix, stored column by column. Dimension 0 runs down a column.
kernel void diffuse(global double *next, global const double *now, double rate) {
  size_t row = get_global_id(0), rows = get_global_size(0);
  size_t column = get_global_id(1), columns = get_global_size(1);
  size_t at = row + rows * column;
  double around = now[row > 0 ? at - 1 : at] + now[row + 1 < rows ? at + 1 : at] +
                  now[column > 0 ? at - rows : at] + now[column + 1 < columns ? at + rows : at];
  next[at] = now[at] + rate * (around - 4 * now[at]);
}
