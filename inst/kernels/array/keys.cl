// Keys: unsigned numbers that are in the order in which R puts the values. They are worked out from
// a value's bits wherever they are needed, so values move unchanged, and a double needs no doubles.
//
// A value's level is its magnitude with its sign, so -0 and 0 have the same one. Its key is its
// level less that of an origin. Every NA and NaN has one key, which is beyond all the others.
//
// A group works on a chunk of consecutive values, a tile at a time. WIDTH is the bits in a value,
// IS_FLOATING says what kind it is, and a tile has ITEMS values for each work-item.

#if WIDTH == 64
typedef ulong Bits;
typedef long Level;
#define INFINITE_MAGNITUDE 0x7FF0000000000000ul
#else
typedef uint Bits;
typedef int Level;
#define INFINITE_MAGNITUDE 0x7F800000u
#endif
#define SIGN ((Bits)1 << (WIDTH - 1))

#if IS_FLOATING
static inline bool is_missing(Bits x) { return (x & ~SIGN) > INFINITE_MAGNITUDE; }
#else
static inline bool is_missing(Bits x) { return x == SIGN; }
#endif

// `flip` is all ones to reverse the order, and otherwise 0.
static inline Bits level_of(Bits x, Bits flip) {
#if IS_FLOATING
  flip ^= (Bits)((Level)x >> (WIDTH - 1));
  x &= ~SIGN;
#endif
  return (x ^ flip) - flip;
}

// The flip, the origin's level, and the key of a missing value.
typedef ulong4 Coding;

static inline Bits key_of(Bits x, Coding coding) {
  return is_missing(x) ? (Bits)coding.z : level_of(x, (Bits)coding.x) - (Bits)coding.y;
}

#define TILE (GROUP * ITEMS)

static inline uint this_group(void) { return get_global_id(0) / GROUP; }
static inline uint chunk_start(uint chunk) { return this_group() * chunk; }
static inline uint chunk_length(uint count, uint chunk) {
  return min(chunk, count - chunk_start(chunk));
}

// Runs the statements for each value `x` of the group's chunk, in no particular order. A tile's
// loads are all issued before the first is used.
#define FOR_CHUNK(x, values, count, chunk, statements)                         \
  {                                                                            \
    global const Bits *from = values + chunk_start(chunk);                     \
    const uint length = chunk_length(count, chunk);                            \
    uint at = get_local_id(0);                                                 \
    for (; GROUP > 1 && at + TILE - GROUP < length; at += TILE) {              \
      Bits held[ITEMS];                                                        \
      UNROLLED for (uint k = 0; k < ITEMS; ++k) held[k] = from[at + k * GROUP]; \
      UNROLLED for (uint k = 0; k < ITEMS; ++k) {                              \
        const Bits x = held[k];                                                \
        statements                                                             \
      }                                                                        \
    }                                                                          \
    for (; at < length; at += GROUP) {                                         \
      const Bits x = from[at];                                                 \
      statements                                                               \
    }                                                                          \
  }

#define UNROLLED _Pragma("unroll")

// Adds one, and gives the number before. A work-item that is alone needs no atomic.
static inline uint tally(local uint *counter) {
  return GROUP == 1 ? (*counter)++ : atomic_inc(counter);
}

// Call a barrier after it.
static inline void clear(local uint *counters, uint count) {
  for (uint i = get_local_id(0); i < count; i += GROUP) counters[i] = 0;
}
