#include "array/selection.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

namespace anygpu {
namespace {

// Each kernel keeps under 16 KB of local memory, since Mesa counts it twice.
// On an H100, twice as many bins were no faster.
constexpr size_t max_bins = 2048;
constexpr size_t max_found = 1024;
// The values in the windows are copied out once they are at most one in this many.
constexpr size_t shrinkage = 16;

struct Progress {
  uint32_t windows;
  uint32_t inside;
};

// As in selection.cl.
struct Search {
  Progress progress;
  std::array<uint64_t, max_ranks> keys;
  std::array<uint32_t, max_ranks> ranks;
  std::array<uint64_t, max_ranks> starts;
};

class Selector {
 public:
  Selector(const Array& x, const Keys& keys, const std::vector<uint32_t>& ranks)
      : algorithm_(x, "array/selection.cl",
                   {{"MAX_WINDOWS", std::to_string(max_ranks)},
                    {"MAX_BINS", std::to_string(max_bins)},
                    {"MAX_FOUND", std::to_string(max_found)}}),
        keys_(keys),
        values_(x),
        counts_(zero_integers(x.context(), max_bins)),
        search_(x.context(), {Scalar::i32}, sizeof(Search) / sizeof(int32_t)),
        progress_{1, static_cast<uint32_t>(x.count())},
        targets_(static_cast<uint32_t>(ranks.size())),
        open_bits_(keys.end_bit) {
    Search search{progress_, {}, {}, {}};
    std::copy(ranks.begin(), ranks.end(), search.ranks.begin());
    search_.write(0, as_words(&search));
  }

  // Gives the key at each rank.
  std::vector<uint64_t> run() {
    while (open_bits_ > keys_.low_bit) {
      if (progress_.inside <= values_.count() / shrinkage && values_.count() > max_bins) shrink();
      narrow();
    }
    std::vector<uint64_t> found(targets_);
    search_.read(offsetof(Search, keys) / sizeof(int32_t), as_words(found.data(), targets_));
    return found;
  }

 private:
  uint32_t window_bits() const { return bit_width(progress_.windows - 1); }

  // For the kernels that take the values and the windows, between their other arguments.
  void launch(const std::string& kernel, std::vector<LaunchArgument> arguments,
              const std::vector<LaunchArgument>& last) {
    const auto count = static_cast<uint32_t>(values_.count());
    const uint32_t room = 1U << window_bits();
    const uint64_t span = low_bits(open_bits_);
    const Chunks chunks = algorithm_.cut(count, window_bits() + 2);
    arguments.insert(arguments.end(), {pass(values_), pass(count), pass(chunks.length),
                                       pass(keys_.coding), pass(search_), pass(room), pass(span)});
    arguments.insert(arguments.end(), last.begin(), last.end());
    algorithm_.launch_on(chunks, kernel, arguments, values_.layout().bytes(window_bits() + 1));
  }

  void shrink() {
    const Array fewer(values_.context(), values_.layout(), progress_.inside);
    const Array taken = zero_integers(values_.context(), 1);
    launch("keep_windows", {pass(fewer), pass(taken)}, {});
    values_ = fewer;
  }

  void narrow() {
    const uint32_t digit_bits =
        std::min(bit_width(max_bins - 1) - window_bits(), open_bits_ - keys_.low_bit);
    const uint32_t shift = open_bits_ - digit_bits;
    launch("count_in_windows", {pass(counts_)}, {pass(shift), pass(digit_bits)});
    algorithm_.launch("narrow_windows",
                      {pass(search_), pass(counts_), pass(targets_), pass(shift), pass(digit_bits)},
                      1, counts_.buffer().bytes());
    search_.read(0, as_words(&progress_));
    open_bits_ = shift;
  }

  KeyAlgorithm algorithm_;
  Keys keys_;
  Array values_;
  Array counts_;
  Array search_;
  Progress progress_;
  uint32_t targets_;
  uint32_t open_bits_;  // those of a key that its window leaves open
};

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
  for (const uint64_t key : Selector(x, keys, ranks).run()) {
    const auto level = static_cast<int64_t>(key + keys.coding.origin);
    values.push_back(value_at_level(level, x.layout().scalar, census));
  }
  return values;
}

}  // namespace anygpu
