// out = a * x + y, with one work-item for each element. Pointers to const are inputs.
kernel void axpy(global double *out, double a, global const double *x, global const double *y) {
  size_t i = get_global_id(0);
  out[i] = a * x[i] + y[i];
}
