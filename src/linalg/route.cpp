#include "linalg/route.h"

#include <algorithm>
#include <map>

#include "linalg/clblast.h"
#include "linalg/moves.h"
#include "linalg/tiles.h"
#include "system/cache.h"

namespace anygpu {
namespace {

// CLBlast takes seconds to build its kernels, which smaller products would not repay.
size_t large_side(const Device& device) { return device.type == "cpu" ? 512 : 1024; }

// A group on a weak card takes a tenth of a second to go this deep.
constexpr size_t watchdog_depth = 16384;
// CLBlast may copy its operands, so it gets them in slices.
constexpr size_t clblast_depth = 2048;

// Of small whole numbers, so that the product is exact.
Matrix trial_matrix(const Matrix& like, size_t rows, size_t columns) {
  std::vector<double> values(rows * columns);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i * i % 13) - 6;
  return like.with_values(std::move(values), rows);
}

// A lack of memory or a lost device says nothing about the route.
template <class Trial>
bool passes(const Matrix& like, Trial trial) {
  try {
    return trial();
  } catch (const Error& error) {
    if (error.fault() == Fault::memory || !like.context()->is_usable()) throw;
    return false;
  }
}

// The sides are no multiples of a tile's, and the orientation takes the most local memory.
bool tensor_kernel_works(const Matrix& like) {
  const Matrix a = trial_matrix(like, 70, 135).t();
  const Product product = {like.another(a.rows, a.rows), a, a};
  multiply_thin(product);
  const std::vector<double> expected = values_of(product.c);
  fill(product.c, 0);
  multiply_tiled(product, true, true);
  return values_of(product.c) == expected;
}

bool clblast_wins(const Matrix& like) {
  const size_t side = large_side(like.device());
  const Matrix a = trial_matrix(like, side, side);
  const Product product = {like.another(side, side), a, a.t()};
  const std::optional<size_t> workspace = clblast_workspace(product);
  if (!workspace) return false;
  // The first of each one's turns builds it.
  const auto seconds = [&](auto run) {
    double best = std::numeric_limits<double>::infinity();
    for (int turn = 0; turn < 3; ++turn) {
      const double start = seconds_now();
      run();
      like.context()->finish();
      best = std::min(best, seconds_now() - start);
    }
    return best;
  };
  const double own = seconds([&] { multiply_tiled(product, false); });
  const std::vector<double> expected = values_of(product.c);
  return seconds([&] { multiply_by_clblast(product, *workspace); }) <= own &&
         values_of(product.c) == expected;
}

struct Findings {
  std::optional<bool> tensor_works;
  std::optional<bool> clblast_wins;
};

std::string race_key(const Device& device, bool is_single) {
  return concat("CLBlast's race\n", device.platform_version, "\n", device.driver_name, "\n",
                device.driver_version, "\n", is_single);
}

// The race's outcome is kept on disk, so that later runs round in the same way.
Findings& findings_of(const Device& device, bool is_single) {
  static std::map<std::pair<int, bool>, Findings> all;
  const auto [entry, is_new] = all.try_emplace({device.id, is_single});
  if (is_new) {
    if (const auto outcome = cache_read(race_key(device, is_single))) {
      entry->second.clblast_wins = *outcome == "won";
    }
  }
  return entry->second;
}

Route choose_route(const Product& product) {
  const Matrix& c = product.c;
  const Device& device = c.device();
  if (forced_route)
    return c.is_single() && forced_route == Route::tensor ? Route::portable : *forced_route;
  Findings& found = findings_of(device, c.is_single());
  if (!c.is_single() && has_tensor_cores(device)) {
    if (!found.tensor_works) found.tensor_works = passes(c, [&] { return tensor_kernel_works(c); });
    if (*found.tensor_works) return Route::tensor;
  }
  // Ours does half the work for a triangle.
  const bool is_large = std::min({c.rows, c.columns, product.depth()}) >= large_side(device);
  if (!is_large || product.is_upper || !has_clblast()) return Route::portable;
  if (!found.clblast_wins) {
    found.clblast_wins = passes(c, [&] { return clblast_wins(c); });
    cache_write(race_key(device, c.is_single()), *found.clblast_wins ? "won" : "lost");
  }
  return *found.clblast_wins ? Route::clblast : Route::portable;
}

// Calls `run` on slices of the depth, which add up to the product.
template <class Run>
void in_slices(const Product& product, size_t most_depth, Run run) {
  if (product.depth() <= most_depth) return run(product);
  Product slice = product;
  for (size_t done = 0; done < product.depth(); done += most_depth) {
    const size_t depth = std::min(most_depth, product.depth() - done);
    slice.a = product.a.column_range(done, depth);
    slice.b = product.b.column_range(done, depth);
    run(slice);
    if (slice.into == Into::replace) slice.into = Into::add;
  }
}

void run_by_clblast(const Product& product) {
  const Matrix& c = product.c;
  const size_t per_command = work_per_command(c.device()) / c.size();
  const size_t depth =
      std::min(std::min(per_command, clblast_depth) * terms_per_work(c), clblast_depth);
  const size_t room = (product.a.size() + product.b.size()) * c.value_bytes();
  if (depth == 0) return multiply_tiled(product, false);
  in_slices(product, depth, [&](const Product& slice) {
    const std::optional<size_t> workspace = clblast_workspace(slice);
    const bool fits = workspace && (*workspace <= room || forced_route);
    fits ? multiply_by_clblast(slice, *workspace) : multiply_tiled(slice, false);
  });
}

}  // namespace

void run_product(const Product& product) {
  const Matrix& c = product.c;
  if (c.size() == 0) return;
  if (product.depth() == 0) {
    if (product.into == Into::replace) fill(c, 0);
    return;
  }
  if (is_thin(product)) return multiply_thin(product);
  const Route route = choose_route(product);
  if (route == Route::clblast) return run_by_clblast(product);
  // A small result has its depth shared among the groups.
  const size_t shares = c.layers > 1 ? 1 : size_t{128} * 128 * c.device().compute_units / c.size();
  const size_t most_depth =
      c.device().has_watchdog ? watchdog_depth * std::max<size_t>(shares, 1) : product.depth();
  in_slices(product, most_depth,
            [&](const Product& slice) { multiply_tiled(slice, route == Route::tensor); });
}

std::string describe_route(const Device& device, bool is_single) {
  const Findings& found = findings_of(device, is_single);
  if (!is_single && has_tensor_cores(device) && found.tensor_works != false) {
    return "the tensor-core kernel";
  }
  if (!has_clblast()) return "the portable kernel (CLBlast is not installed)";
  if (!found.clblast_wins) return "the portable kernel, until the first large one times CLBlast";
  return *found.clblast_wins ? "CLBlast for large ones, else the portable kernel"
                             : "the portable kernel (CLBlast is slower)";
}

}  // namespace anygpu
