// C as OpenCL has it, above all where C++ would read it in another way.
#include "slots.h"

typedef enum { red, green = 5, blue } Colour;
enum Signed { minus = -1, plus = 1 };

typedef struct Node {
  char tag;
  float3 where;
  short counts[3];
  union {
    int whole;
    uchar bytes[4];
  };
  struct {
    double weight;
  } inner;
} Node;

struct __attribute__((packed)) Packed {
  char a;
  int b;
  short c;
};
struct Aligned {
  char a;
  int b __attribute__((aligned(32)));
  long16 c;
} __attribute__((aligned(256)));

constant int primes[] = {2, 3, 5, 7, [8] = 23, 29};
constant Node nodes[2] = {{'a', (float3)(1, 2, 3), {4, 5}, .whole = 513}, [1].inner.weight = 2.5};
constant int flat[2][3] = {1, 2, 3, 4};
constant char word[] = "any\"gpu?\?/\x41\101\n";
constant float4 worked_out = (float4)(1, 2, 3 * 2.0f, 4);
constant int *constant pointers[] = {primes + 1, &primes[9]};
constant int count = sizeof primes / sizeof *primes;

kernel void layouts(global int *out, global const int *in) {
  Node node;
  struct Packed packed[2] = {{1, IN(0), 3}, {4, IN(1), 6}};
  OUT(0) = sizeof(Node);
  OUT(1) = (char *)&node.inner - (char *)&node;
  OUT(2) = sizeof packed + 100 * sizeof(struct Aligned);
  OUT(3) = packed[1].b ^ packed[0].b ^ packed[ID & 1].c;
  OUT(4) = sizeof('a') + 10 * sizeof(long) + 100 * sizeof(int3) + 10000 * sizeof(1 == 1);
  OUT(5) = sizeof(1.0) + 10 * sizeof(1.f) + 100 * sizeof(2147483648) + 1000 * sizeof(0x80000000);
  OUT(6) = sizeof(word) + 100 * vec_step(float3) + 1000 * sizeof(ID ? (char)1 : (char)2);
  OUT(7) = primes[ID % count];
  OUT(8) = nodes[0].whole + nodes[0].counts[1] + nodes[0].where.z + 2 * nodes[1].inner.weight;
  OUT(9) = flat[ID & 1][ID % 3] + *pointers[ID & 1];
  OUT(10) = word[ID % sizeof word] + "xyz"[ID % 3];
  OUT(11) = worked_out.s2;
  OUT(12) = '\377' + (char)IN(0);
  const int n = 4;
  int sized[n * 2 + 1] = {[2] = IN(0), IN(1)};
  OUT(13) = sized[ID % 9] ^ sizeof sized;
  uchar table[] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8, ID, 200};
  OUT(14) = table[ID % 20];
  OUT(15) = __alignof__(Node);
}

typedef struct {
  int this, new;
} class;

static class template(int operator, int delete) { return (class){.new = operator, .this = delete}; }
static int sum_of(const void *data, int n) {
  const int *numbers = data;
  int namespace = 0;
  while (n--) namespace ^= *numbers++;
  return namespace;
}
static uint next(uint *state) { return *state = *state * 1664525u + 1013904223u; }

kernel void not_cpp(global int *out, global const int *in) {
  int unused, and = IN(0), result = IN(1), it = 1, frame = 2;
  class try = template(and, result);
  OUT(0) = try.this ^ template(3, 4).new ^ it ^ frame;
  int three[] = {and, result, 7};
  OUT(1) = sum_of(three, 3) ^ (int[]){and, result}[ID & 1];
  Colour colour = ID % 7;
  colour++;
  OUT(2) = colour == blue;
  OUT(3) = (colour - 10 < 0) + 2 * (minus < 0) + 4 * ((enum Signed)minus < 0);
  if (ID & 1) goto skip;
  int crossed = 5;
  OUT(4) = crossed;
skip:
  for (int i = 0; i < 3; i++) {
    int i = 7;
    OUT(5) += i;
  }
  switch (ID % 6) {
    int inside;
    case 0:
      OUT(6) += 1;
    case 1 + 0:
      inside = 4;
      OUT(6) += inside;
      break;
    default:
      OUT(6) = 9;
    case green:
      for (int i = 0; i < 9; i++) {
        if (i == 2) continue;
        if (i == 5) break;
        OUT(6) += 100;
      }
  }
  uint state = and;
  OUT(7) = next(&state) - 2 * next(&state);
  uint2 pair = (uint2)(next(&state), next(&state));
  OUT(8) = pair.x / 3 + pair.y;
  OUT(9) = (ID & 1 && next(&state) & 64) + 2 * (ID & 2 || next(&state) & 64);
  OUT(10) = ID & 4 ? next(&state) : state++;
  bool flag = and & 256;
  flag += 2;
  OUT(11) = flag + (bool)0.5f + !flag + (state, 3);
  int grid[2][3] = {{0}}, (*row)[3] = grid, k = 0;
  row++;
  (*row)[k++] += 5;
  k[*row] = 6;
  OUT(12) = grid[1][0] + 10 * grid[1][1] + 100 * k + 1000 * (row - grid);
  global const int *none = 0;
  OUT(13) = !none + 2 * (in != 0) + 4 * (in + 1 > in);
  do OUT(14)++;
  while (OUT(14) < ID % 4);
  OUT(15) = ID < 3 ? 1 : ID < 9 ? 2.5 : 7u;
}

kernel void integer_traps(global uint *out, global const uint *in) {
  uint u = IN(0);
  int a = IN(1), b = IN(2);
  OUT(0) = u << b;
  OUT(1) = a >> b;
  OUT(2) = fold((long)a << b);
  OUT(3) = (uchar)u << (b & 63);
  OUT(4) = (1 << 33) + (uint)(1L << 65);
  OUT(5) = (ushort)u * (ushort)(a & 0x7FFF);
  OUT(6) = (a < u) + 2 * (a < (long)u) + 4 * (-1 < 1u) + 8 * (-1L < 1u);
  OUT(7) = a / (b % 1000 | 1) + a % 7;
  char c = a;
  c += 100;
  c >>= 1;
  OUT(8) = c;
  uchar d = u;
  OUT(9) = ~d + -d;
  OUT(10) = fold(u * 6364136223846793005UL + 0xFFFFFFFFL);
  short s = a;
  s *= 0.25f;
  OUT(11) = s;
  float f = 1.5f;
  *(uint *)&f ^= u & 0x807FFFFF;
  OUT(12) = (int)(f * 1000);
  ((global uchar *)&OUT(13))[ID % 4] = u;
  OUT(13) += ((global const ushort *)in)[ID];
  OUT(14) = -7 / 2 * 100 + -7 % 2 + 010 + (int)2.9 + (int)-2.9f;
  OUT(15) = fold(ULONG_MAX / 3) + INT_MIN / 4 + CHAR_MIN + USHRT_MAX;
}

static int slot(uint *state) { return next(state) >> 30; }

kernel void generators(global uint *out, global const uint *in) {
  ulong state = IN(0);
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  OUT(4) = fold(state ^ (state >> 31) * 0x94D049BB133111EBULL);
  OUT(5) = (state >> 11) * (1.0 / (1ULL << 53)) * 1000;
  OUT(6) = IN(1) * 2654435761ULL % 1000003 + fold(state & (1ULL << ID % 64) - 1);
  uint seed = IN(2);
  OUT(slot(&seed)) = next(&seed);
  OUT(7) = mul24((short)seed, (short)300);
  uint a = 1, b[2] = {IN(3)};
  a = b[0] = b[0] + 1;
  OUT(8) = a;
}

typedef struct {
  float m[3][3];
} Matrix;
typedef struct {
  float values[200];
} Large;
typedef int __attribute__((aligned(16))) Wide;

static Matrix transposed(Matrix a) {
  Matrix t;
  for (int i = 0; i < 9; i++) t.m[i % 3][i / 3] = a.m[i / 3][i % 3];
  return t;
}
static Large shifted(Large a, float by) {
  for (int i = 0; i < 200; i++) a.values[i] += by;
  return a;
}
static float trace(global const float rows[][3]) { return rows[0][0] + rows[1][1] + rows[2][2]; }

kernel void first_slot(global float *out, global const float *in) { OUT(0) = IN(0); }

kernel void aggregates(global float *out, global const float *in) {
  constant float weights[] = {0.25f, -0.5f, 1e-3f};
  global const Matrix *matrices = (global const Matrix *)in;
  first_slot(out, in);
  OUT(1) = transposed(matrices[ID]).m[0][2] * weights[ID % 3];
  OUT(2) = trace(matrices[ID].m);
  Large large = *(global const Large *)(in + ID);
  OUT(3) = shifted(shifted(large, 1), 2).values[ID % 200] - shifted(large, 5).values[7];
  OUT(4) = large.values[7];
  Matrix a = matrices[0], b = matrices[1], c = ID & 1 ? a : b;
  a = b = c;
  OUT(5) = a.m[1][1];
  OUT(6) = sizeof(struct { char c; Wide w; }) +
           100 * sizeof(struct __attribute__((packed)) { char c; Wide w; });
  struct Link {
    struct Link *next;
    float2 at;
  } last = {0, (float2)(1, IN(1))}, first = {&last};
  for (struct Link *link = &first; link; link = link->next) OUT(7) += link->at.y++;
  OUT(8) = first.next->at.y;
}

kernel void floating_literals(global double *out, global const double *in) {
  float x = IN(0);
  OUT(0) = x * 0.1;
  OUT(1) = x * 0.1f;
  OUT(2) = 0x1.8p3 + 0x.1p-2f + 1e-3 + .5 + 5.;
  OUT(3) = 1.0f / 3 + (float)16777217;
  OUT(4) = 1 / -0.0 < 0;
  OUT(5) = isnan(NAN) + 2 * isinf(INFINITY) + 4 * (HUGE_VAL > DBL_MAX) + 8 * (NAN != NAN);
  OUT(6) = M_PI + M_E * M_LN2 - M_SQRT2 / M_LOG10E + M_2_SQRTPI * M_LOG2E + M_LN10 * M_1_PI;
  OUT(7) = (double)M_PI_F + M_SQRT1_2_F + M_PI_2 * M_PI_4 + M_2_PI;
  OUT(8) = log(FLT_MAX * 1.0) + log(DBL_MIN) + log((double)FLT_EPSILON) + log(DBL_EPSILON);
  OUT(9) = x++;
  OUT(10) = --x;
  OUT(11) = !x + (x && 0.25);
}
