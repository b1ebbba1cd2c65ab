#include "stats/linkage.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/moves.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// STALE of linkage.cl.
constexpr int32_t stale = -2;

// `pairs` names each cluster by its first point. R names a point by its negative, and a cluster by
// its merge, and puts points first.
Indices merges_of(const Indices& pairs) {
  const size_t steps = pairs.size() / 2;
  Indices names(steps + 1);
  for (size_t i = 0; i < names.size(); ++i) names[i] = -static_cast<int32_t>(i + 1);
  Indices merge(pairs.size());
  for (size_t step = 0; step < steps; ++step) {
    int32_t& kept = names[static_cast<size_t>(pairs[2 * step])];
    const int32_t other = names[static_cast<size_t>(pairs[2 * step + 1])];
    const bool keeps_order = kept < 0 || kept < other;
    merge[step] = keeps_order ? kept : other;
    merge[steps + step] = keeps_order ? other : kept;
    kept = static_cast<int32_t>(step + 1);
  }
  return merge;
}

// The points from left to right.
Indices leaves_of(const Indices& merge) {
  const size_t steps = merge.size() / 2;
  Indices leaves;
  for (Indices waiting = {static_cast<int32_t>(steps)}; !waiting.empty();) {
    const int32_t name = waiting.back();
    waiting.pop_back();
    if (name < 0) {
      leaves.push_back(-name);
    } else {
      const auto step = static_cast<size_t>(name - 1);
      waiting.insert(waiting.end(), {merge[steps + step], merge[step]});
    }
  }
  return leaves;
}

}  // namespace

Tree agglomerate(const Array& distances, const Matrix& sizes, Linkage linkage,
                 const Progress& progress) {
  const size_t n = sizes.rows;
  // Narrow strips spread the stale clusters over more groups.
  constexpr size_t widest_strip = 32;
  Routine routine(sizes, "stats/linkage.cl", usual_group_size,
                  {{"STRIP", concat("AT_MOST(", widest_strip, ", GROUP)")}});
  const size_t strips = divide_up(n, std::min(widest_strip, routine.group()));
  const Matrix clusters = sizes.another(n, 2);
  fill(clusters.column(0), 0);
  copy(clusters.column(1), sizes);
  const Array neighbours = upload_indices(sizes, Indices(n, stale));
  const Matrix gaps = sizes.another(strips, 1);
  const Array offers(sizes.context(), {Scalar::i32}, 2 * strips);
  const Array pairs(sizes.context(), {Scalar::i32}, 2 * (n - 1));
  const Matrix heights = sizes.another(n - 1, 1);
  for (size_t step = 0; step + 1 < n; ++step) {
    // All are stale at first, but seldom more than one in a strip after that.
    const size_t work = routine.groups_for(n) * 8 * (step == 0 ? widest_strip : 1);
    routine.launch("renew_neighbours", strips, work, distances, clusters, neighbours, gaps, offers,
                   pairs, static_cast<int64_t>(step) - 1);
    routine.launch("merge_nearest_pair", routine.groups_for(n), 512, distances, clusters,
                   neighbours, gaps, offers, pairs, heights, step, linkage);
    if (step % 2048 == 2047) progress(static_cast<double>(step) / static_cast<double>(n));
  }
  Tree tree = {Indices(pairs.count()), values_of(heights), {}};
  for (const double height : tree.heights) {
    if (!std::isfinite(height)) throw Declined();
  }
  pairs.read(0, {Scalar::i32, tree.merge.data(), tree.merge.size()});
  tree.merge = merges_of(tree.merge);
  tree.order = leaves_of(tree.merge);
  return tree;
}

}  // namespace anygpu
