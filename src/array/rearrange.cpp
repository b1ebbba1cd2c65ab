#include "array/rearrange.h"

#include <algorithm>
#include <limits>

#include "array/fusion.h"

namespace anygpu {

Expression transposed(const Expression& x, size_t rows) {
  // A square of complex numbers takes 17 KB.
  constexpr size_t side = 32;
  const auto& context = x->context;
  const uint64_t row_count = rows;
  const uint64_t column_count = x->length / rows;
  if (std::min(row_count, column_count) < side / 2) {
    // Most of each square would be empty, and the cache serves a thin matrix well.
    const auto count = [&](uint64_t n) {
      return number(context, Kind::index, static_cast<double>(n));
    };
    const Expression place = counter(context, x->length);
    const Expression row = applied("digit", {place, count(column_count), count(row_count)});
    const Expression column = applied("wrap", {place, count(column_count)});
    return applied("take", {x, applied("advance", {row, column, count(row_count)})});
  }
  check_type(*context, x->type);
  Expression result = unset(context, x->type, x->length);
  Fusion fusion({x});
  fusion.program("array/transpose.cl", usual_group_size, {{"SIDE", concat(side)}})
      .launch(
          "transpose", fusion.arguments({pass(result->array), pass(row_count), pass(column_count)}),
          divide_up(row_count, side) * divide_up(column_count, side), side * side * fusion.work());
  result->alarms = fusion.finish();
  return result;
}

Expression inverted(const Expression& places, size_t size) {
  if (places->length > std::numeric_limits<int32_t>::max()) throw Declined();
  const auto& context = places->context;
  const Expression last = stored(zero_integers(context, size), Kind::integer);
  Fusion fusion({places}, size);
  Algorithm invert = fusion.program("array/invert.cl", usual_group_size, {});
  const uint64_t bound = size;
  const uint64_t length = places->length;
  // Each work-item may touch a cache line of its own.
  invert.launch("invert", fusion.arguments({pass(last->array), pass(bound), pass(length)}),
                divide_up(length, invert.group()), invert.group() * (fusion.work() + 256));
  last->alarms = fusion.finish();
  return applied("place_of", {last, number(context, Kind::index, static_cast<double>(length))});
}

}  // namespace anygpu
