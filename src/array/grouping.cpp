#include "array/grouping.h"

#include <algorithm>

namespace anygpu {
namespace {

// 16 KB of local memory.
constexpr size_t local_bins = 4096;

// A set's sum then adds at most 62 nodes of each level, and the tree has a node for 31 values.
constexpr uint32_t fan_bits = 5;
// A value that is read out of order costs a whole line of the cache.
constexpr size_t scattered_bytes = 64;

}  // namespace

Array count_bins(const Array& x, uint32_t bins) {
  KeyAlgorithm algorithm(x, "array/tabulate.cl", {{"LOCAL_BINS", std::to_string(local_bins)}});
  Array counts = zero_integers(x.context(), bins);
  const auto count = static_cast<uint32_t>(x.count());
  const Chunks chunks = algorithm.cut(count);
  algorithm.launch_on(chunks, "count_bins",
                      {pass(counts), pass(bins), pass(x), pass(count), pass(chunks.length)},
                      scattered_bytes);
  return counts;
}

Array sum_row_sets(const Array& x, const Array& places, const Array& starts, bool drops_missing) {
  const ScalarFacts& type = facts(x.layout().scalar);
  Algorithm algorithm(x.context(), "array/rowsum.cl", usual_group_size,
                      {{"VALUE", std::string(type.name)},
                       {"IS_FLOATING", type.is_floating ? "1" : "0"},
                       {"FAN_BITS", std::to_string(fan_bits)}});
  const auto rows = static_cast<uint32_t>(places.count());
  const auto columns = static_cast<uint32_t>(x.count() / rows);
  const auto sets = static_cast<uint32_t>(starts.count());
  const uint32_t drops = drops_missing ? 1 : 0;
  const auto launch = [&](const char* kernel, const std::vector<LaunchArgument>& arguments,
                          size_t per_column) {
    algorithm.launch(kernel, arguments, divide_up(per_column * columns, algorithm.group()),
                     algorithm.group() * scattered_bytes << fan_bits);
  };

  uint32_t nodes = 0;
  for (uint32_t width = rows >> fan_bits; width > 0; width >>= fan_bits) nodes += width;
  // The sizes of Sum in rowsum.cl.
  const size_t node_bytes = type.is_floating ? 2 * type.bytes : 4 * sizeof(int64_t);
  const Array tree(x.context(), {Scalar::u8}, std::max<size_t>(nodes, 1) * columns * node_bytes);
  for (uint32_t level = 1, width = rows >> fan_bits; width > 0; ++level, width >>= fan_bits) {
    launch("sum_level",
           {pass(tree), pass(nodes), pass(x), pass(places), pass(rows), pass(columns), pass(drops),
            pass(level)},
           width);
  }
  Array sums(x.context(), x.layout(), size_t{sets} * columns);
  launch("sum_sets",
         {pass(sums), pass(starts), pass(sets), pass(tree), pass(nodes), pass(x), pass(places),
          pass(rows), pass(columns), pass(drops)},
         sets);
  return sums;
}

}  // namespace anygpu
