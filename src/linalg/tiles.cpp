#include "linalg/tiles.h"

#include <algorithm>
#include <limits>

#include "linalg/routine.h"

namespace anygpu {
namespace {

struct Shape {
  size_t rows;
  size_t columns;
  // What one warp has of a tensor tile, or one work-item of a portable one.
  size_t own_rows;
  size_t own_columns;
  size_t step;
  double speed;  // beside the others, on an H100
  size_t stages = 2;
};

constexpr std::array<Shape, 3> tensor_shapes = {
    {{128, 128, 64, 32, 16, 1, 3}, {64, 64, 32, 32, 16, 0.86, 3}, {32, 32, 16, 16, 16, 0.54, 3}}};
constexpr std::array<Shape, 3> double_shapes = {
    {{128, 64, 8, 8, 8, 1}, {64, 64, 4, 4, 8, 0.74}, {32, 32, 4, 4, 8, 0.67}}};
constexpr std::array<Shape, 3> single_shapes = {
    {{128, 128, 8, 8, 8, 1}, {64, 64, 4, 4, 16, 0.67}, {32, 32, 4, 4, 16, 0.62}}};
// For tests of the tensor kernel on other devices. It fits in any one's local memory.
constexpr Shape stand_in_shape = {32, 32, 16, 32, 16, 1};

// A part of a deep product is a whole number of any kernel's steps.
constexpr size_t depth_grain = 32;

size_t units_of(const Device& device) { return std::max(device.compute_units, 1U); }

bool lies_along(const Matrix& operand) { return operand.down != 1; }

size_t tiles_of(const Matrix& c, size_t rows, size_t columns) {
  return divide_up(c.rows, rows) * divide_up(c.columns, columns) * c.layers;
}

// At most `wanted` parts, none shallower than `least_depth`, whose results take no more room than
// half of the operands.
size_t parts_for(const Product& product, size_t wanted, size_t least_depth) {
  const Matrix& c = product.c;
  const size_t room = (c.rows + c.columns) * product.depth() / (2 * c.size());
  const size_t parts = std::min({wanted, product.depth() / least_depth, room});
  return c.layers > 1 ? 1 : std::max<size_t>(parts, 1);
}

template <class... Others>
void launch(Routine& routine, const char* kernel, size_t groups, size_t work,
            const Product& product, size_t whole_depth, const Others&... others) {
  routine.launch(kernel, groups, work, product.c, product.a, product.b, whole_depth,
                 product.into != Into::replace, product.into == Into::subtract ? -1.0 : 1.0,
                 product.is_upper, others...);
}

// The work-items that keep a device's memory busy.
size_t busy_items(const Device& device) {
  return units_of(device) * (device.type == "cpu" ? usual_group_size : 2048);
}

size_t ways_for(const Product& product, size_t group) {
  const size_t cells = product.c.size() * product.c.layers;
  const size_t most = std::min(group, power_of_two_below(product.depth() / 8));
  if (lies_along(product.a) || product.c.rows == 1) return most;
  const size_t line = std::min<size_t>(32, power_of_two_below(2 * cells - 1));
  const size_t wanted = power_of_two_below(2 * busy_items(product.c.device()) / cells);
  return std::min({most, wanted, std::max<size_t>(group / line, 1)});
}

void launch_thin(Routine& thin, const Product& product, size_t whole_depth, size_t ways,
                 bool has_b = true) {
  const size_t cells = product.c.size() * product.c.layers;
  const bool along = lies_along(product.a) || product.c.rows == 1;
  launch(thin, "multiply_thin", thin.groups_for(cells * ways), product.depth() / ways * 16 + 64,
         product, whole_depth, cells, ways, along, has_b);
}

// Calls `run(product, whole_depth)` once, with the parts as its layers, and then sums them in
// order.
template <class Run>
void in_parts(const Product& product, size_t parts, Run run) {
  const Matrix& c = product.c;
  if (parts == 1) return run(product, product.depth() * c.layers);
  const size_t depth = divide_up(product.depth(), parts * depth_grain) * depth_grain;
  parts = divide_up(product.depth(), depth);
  const auto cut = [&](const Matrix& operand) {
    Matrix layers = operand.column_range(0, depth);
    layers.behind = layers.across * static_cast<int64_t>(depth);
    return layers;
  };
  const Matrix shares = c.another(c.rows, c.columns, parts);
  run({shares, cut(product.a), cut(product.b), Into::replace, product.is_upper}, product.depth());

  // Each column of the result is a layer.
  const Matrix sums = {c.array, c.first, c.rows, 1, c.down, 0, c.across, c.columns};
  const Matrix terms = {shares.array, 0, c.rows, parts, 1, shares.behind, shares.across};
  const Product total = {sums, terms, terms, product.into};
  Routine thin(c, "linalg/thin.cl");
  launch_thin(thin, total, parts * c.columns, ways_for(total, thin.group()), false);
}

size_t group_of(const Shape& shape, bool on_tensor_cores) {
  return shape.rows / shape.own_rows * (shape.columns / shape.own_columns) *
         (on_tensor_cores ? 32 : 1);
}

struct Plan {
  Shape shape;
  size_t parts = 1;
  double time = std::numeric_limits<double>::infinity();
};

// Time is counted in the terms that a compute unit adds. On an H100, a tile's start and end take as
// long as `ends` of its depth, and a second launch as long as `merge` terms.
Plan plan_with(const Shape& shape, const Product& product) {
  constexpr size_t ends = 48;
  constexpr double merge = 1e6;
  const size_t units = units_of(product.c.device());
  const size_t area = shape.rows * shape.columns;
  size_t tiles = tiles_of(product.c, shape.rows, shape.columns);
  if (product.is_upper) {
    const size_t side = divide_up(product.c.rows, shape.rows);
    tiles -= side * (side - 1) / 2 * (shape.rows / shape.columns);
  }
  const auto plan = [&](size_t parts) {
    const size_t terms = divide_up(tiles * parts, units) * area * (product.depth() / parts + ends);
    return Plan{shape, parts, static_cast<double>(terms) / shape.speed + (parts > 1 ? merge : 0)};
  };
  // A unit is full with one of the largest tiles, or several of the others.
  const size_t at_once = units * std::min<size_t>(size_t{128} * 128 / area, 4);
  const Plan split = plan(parts_for(product, at_once / tiles, 128));
  return tiles < at_once && split.time < plan(1).time ? split : plan(1);
}

Plan choose_plan(const Product& product, bool on_tensor_cores, bool is_trial) {
  const Device& device = product.c.device();
  const auto& shapes = on_tensor_cores         ? tensor_shapes
                       : product.c.is_single() ? single_shapes
                                               : double_shapes;
  if (on_tensor_cores && !has_tensor_cores(device)) return plan_with(stand_in_shape, product);
  if (is_trial) return {shapes.front()};
  // A CPU driver takes long to build each one, and has few units to keep busy.
  if (device.type == "cpu") return plan_with(shapes.back(), product);
  Plan best = plan_with(shapes.back(), product);
  for (const Shape& shape : shapes) {
    const size_t room = 2 * shape.step * (shape.rows + shape.columns + 8) * product.c.value_bytes();
    const bool fits = on_tensor_cores ||
                      (room <= device.local_memory && group_of(shape, false) <= device.max_group);
    if (const Plan plan = plan_with(shape, product); fits && plan.time < best.time) best = plan;
  }
  return best;
}

// Whether its values can be copied 16 bytes at a time.
bool is_paired(const Matrix& operand) {
  const int64_t stride = lies_along(operand) ? operand.down : operand.across;
  return operand.first % 2 == 0 && stride % 2 == 0 &&
         (operand.layers == 1 || operand.behind % 2 == 0);
}

Defines defines_for(const Shape& shape, const Product& product, bool on_tensor_cores) {
  const Device& device = product.c.device();
  Defines defines;
  const auto define = [&](const char* name, size_t value) {
    defines.emplace_back(name, std::to_string(value));
  };
  define("STEP", shape.step);
  if (device.type == "cpu" && !on_tensor_cores) {
    // One build serves all four orientations.
    defines.insert(defines.end(), {{"A_ALONG", "(DOWN(a) != 1)"}, {"B_ALONG", "(DOWN(b) != 1)"}});
  } else {
    define("A_ALONG", lies_along(product.a) ? 1 : 0);
    define("B_ALONG", lies_along(product.b) ? 1 : 0);
  }
  if (!on_tensor_cores) {
    define("EACH", shape.own_rows);
    define("MOST_DOWN", shape.rows / shape.own_rows);
    return defines;
  }
  define("PTX", has_tensor_cores(device) ? device.capability : 0);
  define("TILE_ROWS", shape.rows);
  define("TILE_COLUMNS", shape.columns);
  define("WARP_ROWS", shape.own_rows);
  define("WARP_COLUMNS", shape.own_columns);
  define("STAGES", shape.stages);
  define("WIDTH", is_paired(product.a) && is_paired(product.b) ? 2 : 1);
  return defines;
}

}  // namespace

// On cards whose doubles run at a sixty-fourth of their floats' speed.
size_t terms_per_work(const Matrix& like) { return like.is_single() ? 32 : 8; }

bool is_thin(const Product& product) {
  return std::min(product.c.rows, product.c.columns) <= 2 ||
         (product.c.size() <= 128 && product.depth() <= 64);
}

void multiply_thin(const Product& product) {
  Routine thin(product.c, "linalg/thin.cl");
  const size_t ways = ways_for(product, thin.group());
  const size_t wanted = busy_items(product.c.device()) / (product.c.size() * ways);
  in_parts(product, parts_for(product, wanted, 64 * ways),
           [&](const Product& part, size_t depth) { launch_thin(thin, part, depth, ways); });
}

void multiply_tiled(const Product& product, bool on_tensor_cores, bool is_trial) {
  const Plan plan = choose_plan(product, on_tensor_cores, is_trial);
  const Shape& shape = plan.shape;
  const size_t wanted_group = group_of(shape, on_tensor_cores);
  Routine routine(product.c, on_tensor_cores ? "linalg/tensor.cl" : "linalg/tiled.cl", wanted_group,
                  defines_for(shape, product, on_tensor_cores));
  size_t rows = shape.rows;
  size_t columns = shape.columns;
  if (routine.group() < wanted_group) {
    if (on_tensor_cores) fail(Fault::unsupported, "Work-groups are too small for tensor cores.");
    // The portable tile shrinks with its group.
    rows = std::min(rows, routine.group() * shape.own_rows);
    columns = routine.group() * shape.own_rows * shape.own_columns / rows;
  }
  in_parts(product, plan.parts, [&](const Product& part, size_t depth) {
    const size_t terms = rows * columns / routine.group() * (part.depth() + 64);
    launch(routine, on_tensor_cores ? "multiply_tensor" : "multiply_tiled",
           tiles_of(part.c, rows, columns), terms / terms_per_work(part.c), part, depth);
  });
}

}  // namespace anygpu
