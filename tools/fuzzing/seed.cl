// A start for the fuzzer, with what ordinary kernels seldom have. See scanner.cpp for the files.
#include "1"
#define NAME <2>
#include NAME
#if defined(A) && (1 ? 2u << 3 : -'a') % 5 || __has_include("3") && !__has_builtin(x)
#error no
#elif __OPENCL_VERSION__ >= 120
#define K(name, ...) __kernel __attribute__((reqd_work_group_size(1, 2, 3))) void name(T t, ## __VA_ARGS__)
#endif
K(CAT(k, __LINE__), global const int *x, local float (*y)[4], image2d_t z) {
  global int *p = (global int *)&x[get_global_id(0)] + 1;
  printf(TEXT(a "b") __FILE__, f(p, x)[0]++);
}
@@
#pragma once
#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
#define TEXT(x) #x
@@
#include "1"
typedef struct { int a[2]; } T, *U[3];
global int *f(global int *a, global const int *b) { vstore2(0, 0, a); return a; }
