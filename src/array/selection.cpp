#include "array/selection.h"

#include <algorithm>
#include <cstring>

namespace anygpu {
namespace {

// Each of these takes at most 16 KB of local memory.
constexpr size_t max_bins = 4096;
constexpr size_t max_found = 2048;
// The counts come to the host, so they are kept small beside the values.
constexpr size_t min_bins = 64;
constexpr size_t values_per_bin = 64;
// The values in the windows are copied out once they are at most one in this many.
#define shrinkage tune("T_SHRINK", 16)

// A wanted value: the least key of its window, and its rank within that.
struct Target {
  uint64_t start;
  uint32_t rank;
};

class Selector {
 public:
  Selector(const Array& x, const Keys& keys, const std::vector<uint32_t>& ranks)
      : algorithm_(x, "array/selection.cl",
                   {{"MAX_WINDOWS", std::to_string(max_ranks)},
                    {"MAX_BINS", std::to_string(max_bins)},
                    {"MAX_FOUND", std::to_string(max_found)}}),
        keys_(keys),
        bins_(std::clamp(x.count() / values_per_bin, min_bins, max_bins)),
        values_(x),
        open_bits_(keys.end_bit),
        inside_(x.count()) {
    for (const uint32_t rank : ranks) targets_.push_back({0, rank});
  }

  // When it ends, each window is one key.
  const std::vector<Target>& run() {
    while (open_bits_ > keys_.low_bit) {
      send_windows();
      if (inside_ <= values_.count() / shrinkage && values_.count() > max_bins) shrink();
      narrow();
    }
    return targets_;
  }

 private:
  void send_windows() {
    std::vector<uint64_t> starts;
    for (const Target& target : targets_) {
      if (starts.empty() || starts.back() != target.start) starts.push_back(target.start);
    }
    window_bits_ = bit_width(starts.size() - 1);
    starts.resize(size_t{1} << window_bits_, uint64_t{starts.back()});
    const Values words = as_words(starts);
    windows_ = Array(values_.context(), words.layout(), words.count);
    windows_.write(0, words);
  }

  // Both kernels take the values and the windows, after their outputs.
  void launch(const std::string& kernel, std::vector<LaunchArgument> arguments,
              const std::vector<LaunchArgument>& last) {
    const auto count = static_cast<uint32_t>(values_.count());
    const uint32_t room = 1U << window_bits_;
    const uint64_t span = low_bits(open_bits_);
    const Chunks chunks = algorithm_.cut(count, window_bits_ + 2);
    arguments.insert(arguments.end(), {pass(values_), pass(count), pass(chunks.length),
                                       pass(keys_.coding), pass(windows_), pass(room), pass(span)});
    arguments.insert(arguments.end(), last.begin(), last.end());
    algorithm_.launch_on(chunks, kernel, arguments, values_.layout().bytes(window_bits_ + 1));
  }

  void shrink() {
    const Array fewer(values_.context(), values_.layout(), inside_);
    const Array taken = zero_integers(values_.context(), 1);
    launch("keep_windows", {pass(fewer), pass(taken)}, {});
    values_ = fewer;
  }

  void narrow() {
    const uint32_t bin_bits = std::max(bit_width(bins_) - 1, window_bits_ + 4);
    const uint32_t digit_bits = std::min(bin_bits - window_bits_, open_bits_ - keys_.low_bit);
    const uint32_t shift = open_bits_ - digit_bits;
    std::vector<uint32_t> counts(size_t{1} << (window_bits_ + digit_bits));
    const Array counted = zero_integers(values_.context(), counts.size());
    launch("count_in_windows", {pass(counted)}, {pass(shift), pass(digit_bits)});
    counted.read(0, as_words(counts));

    const uint32_t* row = counts.data();
    const uint32_t* last_bin = nullptr;
    uint64_t window = targets_.front().start;
    inside_ = 0;
    for (Target& target : targets_) {
      if (target.start != window) row += size_t{1} << digit_bits;
      window = target.start;
      const uint32_t* bin = row;
      while (target.rank >= *bin) target.rank -= *bin++;
      target.start += static_cast<uint64_t>(bin - row) << shift;
      if (bin != last_bin) inside_ += *bin;
      last_bin = bin;
    }
    open_bits_ = shift;
  }

  KeyAlgorithm algorithm_;
  Keys keys_;
  size_t bins_;
  Array values_;
  std::vector<Target> targets_;
  uint32_t open_bits_;  // those of a key that its window leaves open
  size_t inside_;       // how many values are in the windows
  Array windows_;
  uint32_t window_bits_ = 0;  // the list of windows has room for 2 to this power
};

static_assert(max_ranks << 4 <= max_bins);

template <class Floating, class Bits>
double from_bits(Bits bits) {
  Floating value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

double value_at_level(int64_t level, Scalar scalar, const Census& census) {
  if (!facts(scalar).is_floating) return static_cast<double>(level);
  const int64_t bits = std::abs(level);
  const double magnitude = scalar == Scalar::f64 ? from_bits<double>(bits)
                                                 : from_bits<float>(static_cast<int32_t>(bits));
  return level < 0 || (level == 0 && census.plain_zeros == 0) ? -magnitude : magnitude;
}

}  // namespace

std::vector<double> select_ranks(const Array& x, const Census& census,
                                 const std::vector<uint32_t>& ranks) {
  std::vector<double> values;
  if (ranks.empty()) return values;
  const Keys keys(census, false, false);
  Selector selector(x, keys, ranks);
  for (const Target& target : selector.run()) {
    const auto level = static_cast<int64_t>(target.start + keys.coding.origin);
    values.push_back(value_at_level(level, x.layout().scalar, census));
  }
  return values;
}

}  // namespace anygpu
