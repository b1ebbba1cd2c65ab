// What all of linear algebra's kernels share. A matrix is two parameters: an array, and a view of
// it, with the fields of Matrix in src/linalg/matrix.h. A view may be transposed or reversed.
#include <anygpu.cl>

#define INLINE static inline __attribute__((always_inline))
#define MATRIX(m) global real *m, long8 m##_view
#define CONST_MATRIX(m) global const real *m, long8 m##_view

#define FIRST(m) m##_view.s0
#define ROWS(m) m##_view.s1
#define COLUMNS(m) m##_view.s2
#define DOWN(m) m##_view.s3
#define ACROSS(m) m##_view.s4
#define BEHIND(m) m##_view.s5
#define AT(m, i, j) m[FIRST(m) + (i) * DOWN(m) + (j) * ACROSS(m)]
#define TAKE_LAYER(m, layer) (FIRST(m) += (layer) * BEHIND(m))

#define ITEM ((int)get_local_id(0))
#define GROUP_ID ((uint)(get_global_id(0) / GROUP))
#define AT_MOST(a, b) ((a) < (b) ? (a) : (b))
#define WAIT() barrier(CLK_LOCAL_MEM_FENCE)
#define WAIT_FOR_ARRAYS() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// The columns that one step of a factorization takes. A group has LANES work-items for each.
#define PANEL AT_MOST(WIDEST_PANEL, GROUP)
#define LANES (GROUP / PANEL)

#ifdef ANYGPU_REAL_IS_FLOAT
#define REAL_MIN FLT_MIN
#else
#define REAL_MIN DBL_MIN
#endif

// The sum, or else the largest, of a group's values. All of its work-items must call it.
INLINE real over_group(local real *room, real value, bool sums) {
  WAIT();
  room[ITEM] = value;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    WAIT();
    if (ITEM < reach) {
      room[ITEM] = sums ? room[ITEM] + room[ITEM + reach] : fmax(room[ITEM], room[ITEM + reach]);
    }
  }
  WAIT();
  return room[0];
}
