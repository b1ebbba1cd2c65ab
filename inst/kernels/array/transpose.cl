// Transposes a fused expression that is a matrix in R's order, column after column. A group passes
// one SIDE by SIDE square through local memory, so that it both reads and writes down columns.

kernel void transpose(INPUTS global OF(stored_, T0) *restrict out, ulong row_count,
                      ulong column_count) {
  local OF(type_, T0) square[SIDE][SIDE + 1];
  const type_x rows = (type_x)row_count, columns = (type_x)column_count;
  const unsigned_x group = get_global_id(0) / GROUP, squares_down = (rows + SIDE - 1) / SIDE;
  const type_x top = group % squares_down * SIDE, left = group / squares_down * SIDE;
  for (int k = 0; k < SIDE * SIDE / GROUP; ++k) {
    const int at = k * GROUP + get_local_id(0), r = at % SIDE, c = at / SIDE;
    square[c][r] = load(PASS min(top + r, rows - 1) + min(left + c, columns - 1) * rows).v0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < SIDE * SIDE / GROUP; ++k) {
    const int at = k * GROUP + get_local_id(0), c = at % SIDE, r = at / SIDE;
    if (top + r < rows && left + c < columns) out[left + c + (top + r) * columns] = square[c][r];
  }
}
