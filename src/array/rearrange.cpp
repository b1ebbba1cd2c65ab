#include "array/rearrange.h"

#include <algorithm>
#include <limits>

#include "array/fusion.h"

namespace anygpu {
namespace {

// A square of complex numbers takes 17 KB.
constexpr size_t side = 32;

// Most of each square would be empty, and the cache serves a thin matrix well.
bool is_thin(size_t length, size_t rows) { return std::min(rows, length / rows) < side / 2; }

}  // namespace

bool is_wide_transposition(const Node& x) {
  return x.source_rows != 0 && !is_thin(x.length, x.source_rows);
}

Expression transposed(const Expression& x, size_t rows) {
  if (!x->array && !is_thin(x->length, rows)) return transpose_now(x, rows);
  const auto count = [&](size_t n) {
    return number(x->context, Kind::index, static_cast<double>(n));
  };
  const size_t columns = x->length / rows;
  const Expression place = counter(x->context, x->length);
  const Expression row = applied("digit", {place, count(columns), count(rows)});
  const Expression column = applied("wrap", {place, count(columns)});
  Expression result = applied("take", {x, applied("advance", {row, column, count(rows)})});
  result->source_rows = rows;
  return result;
}

Expression transpose_now(const Expression& x, size_t rows) {
  const auto& context = x->context;
  const uint64_t row_count = rows;
  const uint64_t column_count = x->length / rows;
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
