// Hierarchical clustering, with the merges of R's hclust().
#pragma once

#include "stats/distance.h"

namespace anygpu {

// In the order of hclust()'s methods.
enum class Linkage { ward, single, complete, average, mcquitty, median, centroid };

// The parts of an `hclust` object.
struct Tree {
  Indices merge;  // two columns
  std::vector<double> heights;
  Indices order;
};

// `distances` holds a `dist` object, and is spoilt. `sizes` has a row for each point.
// Throws Declined if a distance overflows.
Tree agglomerate(const Array& distances, const Matrix& sizes, Linkage linkage,
                 const Progress& progress);

}  // namespace anygpu
