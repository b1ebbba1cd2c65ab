#include "array/reduce.h"

#include <algorithm>
#include <cstring>

#include "array/fusion.h"

namespace anygpu {
namespace {

// As in reduce.cl.
enum Mode : uint32_t {
  reads_states = 1,
  writes_values = 2,
  writes_outcomes = 4,
  gives_second = 8,
  skips_missing_values = 16
};

constexpr std::array<std::string_view, 4> names = {"SUM", "PRODUCT", "RANGE", "LARGEST"};

// As in states.cl.
template <class Total>
struct alignas(std::max(sizeof(Total), sizeof(int64_t))) State {
  Total a, b;
  int64_t n;
  int32_t flags;
};

using Complex = std::array<double, 2>;

// A work-item's loop is long enough to outweigh the merging after it, and short enough for Mesa's
// software driver, which ends any loop at 65,535 turns.
constexpr size_t least_turns = 8;
constexpr size_t most_turns = 16384;

// Value k of line j is at j * line_stride + k * stride.
struct Lines {
  uint64_t count;
  uint64_t length;
  uint64_t line_stride;
  uint64_t stride;
};

// How the work is shared out. The figures for GPUs were measured on an H100.
struct Shape {
  const char* file;
  size_t group;
  size_t run;  // as in scan.cl
  size_t items;
  size_t groups_per_unit;
};

// A CPU does best with one work-item to a group, unless neighbours are in different lines, or its
// driver needs them to vectorize costly work.
Shape for_reduction(const Fusion& fusion, bool reads_across) {
  const size_t group = fusion.is_for_cpu() && !reads_across ? 1 : usual_group_size;
  // Where memory is the limit, few groups leave little to merge. Where arithmetic is, 24 fill a
  // compute unit with whole rounds, whether it holds 2, 3, 4, 6 or 8 at once.
  const size_t items = fusion.items_at_once();
  if (items >= 4) return {"array/reduce.cl", group, 0, 8, 8};
  if (group == 1 && fusion.wants_own_loop()) return {"array/reduce.cl", 1, 0, items_in_vectors, 24};
  return {"array/reduce.cl", usual_group_size, 0, items, 24};
}

// A tile of complex numbers must be short to fit in local memory.
Shape for_scan(const Fusion& fusion, bool has_short_runs) {
  const bool is_cpu = fusion.is_for_cpu();
  return {"array/scan.cl", is_cpu ? 1U : 128U, has_short_runs && !is_cpu ? 8U : 16U,
          fusion.items_at_once(), 12};
}

// A fused expression, built into a program that includes reduce.cl.
class Reducer {
 public:
  Reducer(std::vector<Expression> roots, Reduction reduction, Shape (*shape)(const Fusion&, bool),
          bool variant)
      : first_(roots[0]),
        fusion_(std::move(roots)),
        shape_(shape(fusion_, variant)),
        program_(fusion_.program(shape_.file, shape_.group,
                                 {{std::string(names.at(static_cast<size_t>(reduction))), "1"},
                                  {"ITEMS", std::to_string(shape_.items)},
                                  {"RUN", std::to_string(shape_.run)}})) {}

  Fusion& fusion() { return fusion_; }
  Algorithm& program() { return program_; }
  size_t groups_wanted() const {
    return shape_.groups_per_unit * std::max(first_->context->device().compute_units, 1U);
  }
  size_t tile() const { return program_.group() * shape_.run; }

  Array new_states(size_t count) const {
    const bool is_complex = first_->type == Kind::complex;
    const size_t bytes = is_complex ? sizeof(State<Complex>) : sizeof(State<double>);
    return {first_->context, {Scalar::u8}, count * bytes};
  }

  // Leaves the result of each line in `out`, as `mode` asks.
  void reduce(Lines lines, const Array& out, uint32_t mode, bool in_one_part = false) {
    Array earlier;
    for (uint64_t n = first_->length;; n = lines.count * lines.length) {
      const auto [along, across] = share_group(lines);
      const size_t blocks = divide_up(lines.count, across);
      const size_t wanted =
          in_one_part || earlier ? 1 : std::max<size_t>(groups_wanted() / blocks, 1);
      const size_t turns =
          std::clamp<size_t>(divide_up(lines.length, along * wanted), least_turns,
                             in_one_part ? lines.length + least_turns : most_turns);
      const uint64_t span = along * divide_up(turns, least_turns) * least_turns;
      const size_t parts = divide_up(lines.length, span);
      const Array result = parts == 1 ? out : new_states(parts * lines.count);
      const uint32_t now = (parts == 1 ? mode : 0) | (earlier ? uint32_t{reads_states} : 0);
      program_.launch(
          "reduce",
          fusion_.arguments({pass(earlier ? earlier : result), pass(result), pass(result), pass(n),
                             pass(lines.count), pass(lines.length), pass(lines.line_stride),
                             pass(lines.stride), pass(span), pass(along), pass(across), pass(now)}),
          blocks * parts, program_.group() * turns * fusion_.work());
      if (parts == 1) return;
      earlier = result;
      lines = {lines.count, parts, parts, 1};
    }
  }

 private:
  // How many of a group's work-items share a line, and how many lines it takes.
  std::pair<uint32_t, uint32_t> share_group(const Lines& lines) const {
    const size_t group = program_.group();
    if (lines.stride == 1) {
      const size_t turns = lines.count == 1 ? 1 : least_turns;
      const size_t along = std::min(group, power_of_two_below(lines.length / turns));
      return {along, group / along};
    }
    // 32 lines in a row are whole cache lines, and so are all the lines if there are few.
    const bool is_wide = lines.length < group || fusion_.is_for_cpu() || lines.count < 64;
    const size_t across = std::min<size_t>({group, is_wide ? group : 32, lines.count});
    return {group / across, across};
  }

  Expression first_;
  Fusion fusion_;
  Shape shape_;
  Algorithm program_;
};

// What a reduction takes: R multiplies in doubles.
Expression operand_of(Reduction reduction, const Expression& x) {
  if (x->type > (reduction == Reduction::product ? Kind::complex : Kind::real)) throw Declined();
  check_type(*x->context, x->type);
  return reduction == Reduction::product && x->type < Kind::single ? coerced(x, Kind::real) : x;
}

template <class Total>
Summary read_state(const Array& states) {
  State<Total> state{};
  states.read(0, {Scalar::u8, &state, sizeof state});
  Summary summary{0, 0, static_cast<double>(state.n), (state.flags & 1) != 0,
                  (state.flags & 2) != 0};
  if constexpr (std::is_same_v<Total, Complex>) {
    summary.first = state.a[0];
    summary.second = state.a[1];
  } else {
    summary.first = static_cast<double>(state.a);
    summary.second = static_cast<double>(state.b);
  }
  return summary;
}

// The first two launches of scan.cl, and then its last.
class Scan {
 public:
  Scan(const std::vector<Expression>& roots, Reduction reduction)
      : length_(roots[0]->length),
        reducer_(roots, reduction, for_scan, roots.size() > 1 || roots[0]->type == Kind::complex) {
    const size_t tiles = divide_up(length_, reducer_.tile());
    chunk_ = reducer_.tile() *
             std::min<size_t>(divide_up(tiles, reducer_.groups_wanted()), most_turns / 16);
    chunks_ = static_cast<uint32_t>(divide_up(length_, chunk_));
    states_ = reducer_.new_states(chunks_);
    whole_ = reducer_.new_states(1);
    reducer_.reduce({chunks_, chunk_, chunk_, 1}, states_, 0, true);
    reducer_.program().launch("scan_chunks", {pass(states_), pass(whole_), pass(chunks_)}, 1, 1);
  }

  size_t whole_sum() const {
    int64_t sum = 0;
    whole_.read(0, {Scalar::u8, &sum, sizeof sum});
    return static_cast<size_t>(sum);
  }

  Expression finish(const std::string& kernel, Expression result, int32_t second) {
    Fusion& fusion = reducer_.fusion();
    reducer_.program().launch(kernel,
                              fusion.arguments({pass(result->array), pass(states_), pass(length_),
                                                pass(chunk_), pass(second)}),
                              chunks_, chunk_ * fusion.work());
    result->alarms = fusion.finish();
    return result;
  }

  void give_up() { reducer_.fusion().finish().sound(); }

 private:
  uint64_t length_;
  Reducer reducer_;
  uint64_t chunk_;
  uint32_t chunks_;
  Array states_;
  Array whole_;
};

}  // namespace

Reduction reduction_named(std::string_view name) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw Declined();
  return static_cast<Reduction>(found - names.begin());
}

Summary summarize(const Expression& x, Reduction reduction) {
  const Expression operand = operand_of(reduction, x);
  Reducer reducer({operand}, reduction, for_reduction, false);
  const Array state = reducer.new_states(1);
  reducer.reduce({1, x->length, x->length, 1}, state, writes_outcomes);
  Alarms alarms = reducer.fusion().finish();
  x->context->pool().collect_ahead();
  const Summary summary = operand->type == Kind::complex  ? read_state<Complex>(state)
                          : operand->type == Kind::real   ? read_state<double>(state)
                          : operand->type == Kind::single ? read_state<float>(state)
                                                          : read_state<int64_t>(state);
  alarms.sound();
  return summary;
}

Expression margin_sums(const Expression& x, size_t rows, bool of_rows, bool means,
                       bool skips_missing) {
  const Expression operand =
      operand_of(Reduction::sum, x->type < Kind::single ? coerced(x, Kind::real) : x);
  const uint64_t columns = x->length / rows;
  const Lines lines = of_rows ? Lines{rows, columns, 1, rows} : Lines{columns, rows, rows, 1};
  Expression result = unset(x->context, operand->type, lines.count);
  Reducer reducer({operand}, Reduction::sum, for_reduction, lines.stride != 1);
  reducer.reduce(lines, result->array,
                 writes_values | (means ? uint32_t{gives_second} : 0) |
                     (skips_missing ? uint32_t{skips_missing_values} : 0));
  result->alarms = reducer.fusion().finish();
  return result;
}

Expression cumulate(const Expression& x, Reduction reduction, bool second) {
  const Expression operand = operand_of(reduction, x);
  Expression result = unset(x->context, std::max(operand->type, Kind::integer), x->length);
  return Scan({operand}, reduction).finish("cumulate", std::move(result), second ? 1 : 0);
}

Expression compact(const Expression& keep, const Expression& values) {
  check_type(*values->context, values->type);
  Scan scan({keep, values}, Reduction::sum);
  const size_t count = scan.whole_sum();
  if (count > 0) return scan.finish("compact", unset(keep->context, values->type, count), 0);
  scan.give_up();
  return nullptr;
}

}  // namespace anygpu
