#include "linalg/merge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// A basis, with the turns that are still to be made to pairs of its columns.
class Turning {
 public:
  explicit Turning(const Basis& basis) : basis_(basis), halves_(basis.vectors.columns, 2) {
    std::fill_n(halves_.begin(), basis.first_columns, 1);
  }

  void turn(size_t from, size_t to, double cosine, double sine) {
    pairs_.insert(pairs_.end(), {static_cast<int32_t>(from), static_cast<int32_t>(to)});
    turns_.insert(turns_.end(), {cosine, sine});
    halves_[from] = halves_[to] = halves_[from] | halves_[to];
  }

  // The columns become the `kept` ones times the secular vectors, and then the `settled` ones.
  void finish(Routine& secular, const Matrix& terms, const Indices& kept, const Indices& settled,
              bool is_left) const {
    const Matrix& q = basis_.vectors;
    if (!pairs_.empty()) {
      secular.launch("turn_columns", secular.groups_for(q.rows), pairs_.size() * 32, q,
                     q.with_values(turns_, 2), upload_indices(q, pairs_));
    }
    for (const unsigned half : {1U, 2U}) {
      // Only the kept columns that are not 0 in this half count.
      Indices places;
      Indices columns;
      for (size_t i = 0; i < kept.size(); ++i) {
        if ((halves_[static_cast<size_t>(kept[i])] & half) == 0) continue;
        places.push_back(static_cast<int32_t>(i));
        columns.push_back(kept[i]);
      }
      columns.insert(columns.end(), settled.begin(), settled.end());
      const Matrix rows = half == 1 ? q.row_range(0, basis_.cut) : q.from(basis_.cut, 0);
      if (places.empty() && settled.empty()) {
        fill(rows.column_range(0, kept.size()), 0);
      } else {
        combine(secular, terms, rows, places, columns, is_left);
      }
    }
  }

 private:
  // It goes by slices of the rows and of the vectors, which cost little to make again.
  static void combine(Routine& secular, const Matrix& terms, const Matrix& q, const Indices& places,
                      const Indices& columns, bool is_left) {
    const size_t count = terms.rows;
    const size_t depth = places.size();
    const size_t height = std::min(q.rows, 2 * slice_of(q.rows));
    const size_t width = std::min(count, 2 * slice_of(count));
    const Array sources = upload_indices(q, columns);
    const Array rows = depth > 0 ? upload_indices(q, places) : sources;
    const Matrix room = q.another(height, columns.size());
    const Matrix vector_room = q.another(depth, width);
    for (size_t top = 0; top < q.rows; top += height) {
      const Matrix slice = q.row_range(top, std::min(height, q.rows - top));
      const Matrix old = room.row_range(0, slice.rows);
      gather_columns(old, slice, sources);
      copy(slice.column_range(count, old.columns - depth), old.from(0, depth));
      for (size_t left = 0; left < count; left += width) {
        const Matrix vectors = vector_room.column_range(0, std::min(width, count - left));
        secular.launch("make_vectors", vectors.columns, secular.groups_for(count) * 1024, vectors,
                       terms, rows, left, is_left);
        multiply(slice.column_range(left, vectors.columns), old.column_range(0, depth), vectors);
      }
    }
  }

  Basis basis_;
  std::vector<unsigned> halves_;  // a bit for each half in which a column is not 0
  Indices pairs_;
  std::vector<double> turns_;
};

double largest_size(const std::vector<double>& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::fabs(value));
  return most;
}

// A problem scaled to a size near 1, from which the values that need no root are settled.
class Merger {
 public:
  Merger(std::vector<double> values, std::vector<double> z, std::vector<Turning> bases,
         const Matrix& like)
      : values_(std::move(values)),
        z_(std::move(z)),
        bases_(std::move(bases)),
        like_(like),
        tolerance_(4 * like.epsilon()) {}

  std::vector<double> eigenvalues() {
    const double squares = std::inner_product(z_.begin(), z_.end(), z_.begin(), 0.0);
    const double size = scale_by(std::max(largest_size(values_), squares), true);
    const double length = std::sqrt(squares / size);
    for (const size_t i : rising()) {
      if (length * std::fabs(z_[i]) <= tolerance_) {
        settled_.push_back(static_cast<int32_t>(i));
      } else {
        keep(i, !kept_.empty() && is_coupled_to_last(i));
      }
    }
    return finish(size, false);
  }

  std::vector<double> singular_values(size_t joint) {
    const double size = scale_by(std::max(largest_size(values_), largest_size(z_)), false);
    if (z_.size() > values_.size()) move_z(values_.size(), joint, false);
    if (std::fabs(z_[joint]) < tolerance_) z_[joint] = tolerance_;
    keep(joint, false);
    for (const size_t i : rising()) {
      if (i == joint) continue;
      if (std::fabs(z_[i]) <= tolerance_) {
        settled_.push_back(static_cast<int32_t>(i));
        continue;
      }
      // No pole may be as low as the joint's.
      values_[i] = std::max(values_[i], tolerance_ / 2);
      keep(i, kept_.size() > 1 && values_[i] - values_[last_kept()] <= tolerance_);
    }
    return finish(size, true);
  }

 private:
  double scale_by(double size, bool is_squared) {
    // A power of 4 has an exact root.
    size = size > 0 ? std::ldexp(1, std::ilogb(size) & ~1) : 1;
    for (double& value : values_) value /= size;
    for (double& value : z_) value /= is_squared ? std::sqrt(size) : size;
    tolerance_ *= std::max({largest_size(values_), largest_size(z_), 1.0});
    return size;
  }

  std::vector<size_t> rising() const {
    std::vector<size_t> order(values_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return values_[a] < values_[b]; });
    return order;
  }

  size_t last_kept() const { return static_cast<size_t>(kept_.back()); }

  // Whether the turn that clears the last one's z would leave next to nothing off the diagonal.
  bool is_coupled_to_last(size_t i) {
    const size_t last = last_kept();
    const double length = std::hypot(z_[last], z_[i]);
    const double cosine = z_[i] / length;
    const double sine = z_[last] / length;
    const double gap = values_[i] - values_[last];
    if (std::fabs(gap * cosine * sine) > tolerance_) return false;
    values_[last] += gap * sine * sine;
    values_[i] -= gap * sine * sine;
    return true;
  }

  void move_z(size_t from, size_t to, bool turns_all) {
    const double length = std::hypot(z_[from], z_[to]);
    if (length == 0) return;
    for (size_t side = 0; side < (turns_all ? bases_.size() : 1); ++side) {
      bases_[side].turn(from, to, z_[to] / length, -z_[from] / length);
    }
    z_[to] = length;
  }

  void keep(size_t i, bool settles_last) {
    if (settles_last) {
      move_z(last_kept(), i, true);
      settled_.push_back(kept_.back());
      kept_.pop_back();
    }
    kept_.push_back(static_cast<int32_t>(i));
  }

  std::vector<double> finish(double size, bool is_singular) {
    const size_t count = kept_.size();
    // A CPU gains nothing by sharing a sum.
    Routine secular(like_, "linalg/secular.cl", like_.device().type == "cpu" ? 1 : 64);
    std::vector<double> terms(5 * count);
    double reach = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto place = static_cast<size_t>(kept_[i]);
      terms[i] = values_[place] * (is_singular ? values_[place] : 1);
      terms[count + i] = z_[place];
      reach += 2 * z_[place] * z_[place];
    }
    const Matrix on_device = count > 0 ? like_.with_values(terms, count) : like_.another(0, 5);
    secular.launch("find_roots", count, secular.groups_for(count) * 256, on_device, reach);
    secular.launch("fit_z", secular.groups_for(count), count * 8, on_device);
    terms = values_of(on_device);
    for (size_t side = 0; side < bases_.size(); ++side) {
      bases_[side].finish(secular, on_device, kept_, settled_, side == 1);
    }
    std::vector<double> result;
    for (size_t i = 0; i < count; ++i) {
      const double root = terms[2 * count + i] + terms[3 * count + i];
      result.push_back(size * (is_singular ? std::sqrt(root) : root));
    }
    for (const int32_t place : settled_)
      result.push_back(size * values_[static_cast<size_t>(place)]);
    return result;
  }

  std::vector<double> values_;
  std::vector<double> z_;
  std::vector<Turning> bases_;  // the right, and then any left
  Matrix like_;
  double tolerance_;
  Indices kept_;
  Indices settled_;
};

}  // namespace

std::vector<double> merge_eigen(std::vector<double> values, std::vector<double> z,
                                const Basis& basis) {
  return Merger(std::move(values), std::move(z), {Turning(basis)}, basis.vectors).eigenvalues();
}

std::vector<double> merge_singular(std::vector<double> values, std::vector<double> z, size_t joint,
                                   const Basis& left, const Basis& right) {
  if (largest_size(values) == 0 && largest_size(z) == 0) return values;
  std::vector<Turning> bases = {Turning(right)};
  if (left.vectors.array) bases.emplace_back(left);
  return Merger(std::move(values), std::move(z), std::move(bases), right.vectors)
      .singular_values(joint);
}

}  // namespace anygpu
