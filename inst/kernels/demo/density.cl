// A density map of points on a sphere: each point adds a von Mises-Fisher bump, which falls off with
// great-circle distance. One work-item makes one cell of a longitude by latitude grid.
//
// `map` is an R matrix, so longitude runs fastest. `points` has each point's unit vector as a
// column of three numbers. Angles are in degrees.
#include <anygpu.cl>

kernel void density(global real *map, global const real *longitude, global const real *latitude,
                    global const real3 *points, int count, real concentration) {
  const size_t column = get_global_id(0);
  const size_t row = get_global_id(1);
  const real east = radians(longitude[column]);
  const real north = radians(latitude[row]);
  const real3 here = (real3)(cos(north) * cos(east), cos(north) * sin(east), sin(north));
  real total = 0;
  for (int i = 0; i < count; i++) {
    // Half the squared chord is 1 - cos(distance), without its cancellation.
    const real3 chord = here - points[i];
    total += exp(-concentration * dot(chord, chord) / 2);
  }
  map[column + get_global_size(0) * row] = total * concentration / (2 * REAL_PI * count);
}
