#include "array/sort.h"

namespace anygpu {
namespace {

constexpr uint32_t digit_bits = 8;
constexpr size_t digits = size_t{1} << digit_bits;

// A double spends this many leading bits on its sign and exponent, which tell few values apart.
constexpr uint32_t spare_bits = 12;
// The longest run that settle_runs() puts in order.
constexpr size_t reach = 32;

constexpr Layout integers{Scalar::i32};

class Sorter {
 public:
  Sorter(const Array& x, const SortRequest& request, const Census& census)
      : request_(request),
        algorithm_(x, "array/sort.cl",
                   {{"DIGIT_BITS", std::to_string(digit_bits)},
                    {"REACH", std::to_string(reach)},
                    {"HAS_PLACES", request.wants_places ? "1" : "0"}}),
        keys_(census, request.is_decreasing, request.missing == Missing::first),
        count_(static_cast<uint32_t>(x.count())),
        kept_(request.missing == Missing::dropped ? count_ - census.missing : count_),
        chunks_(algorithm_.cut_finely(count_)),
        table_(x.context(), integers, digits * chunks_.count),
        totals_(x.context(), integers, digits),
        now_{x, {}} {}

  Sorted run() {
    if (kept_ == 0) return Output(*this, true).arrays;
    const uint32_t leading = divide_up(bit_width(count_) + spare_bits, digit_bits) * digit_bits;
    // Settling costs about as much as a pass, so it must save two.
    if (keys_.end_bit - keys_.low_bit > leading + digit_bits) {
      const uint32_t shift = keys_.end_bit - leading;
      sort_from(shift, false);
      if (settle(shift)) return now_;
    }
    sort_from(keys_.low_bit, true);
    return now_;
  }

 private:
  // Where one launch writes. The last leaves out what was not asked for.
  struct Output {
    Output(const Sorter& sorter, bool is_last) {
      const Array& like = sorter.now_.values;
      const uint32_t count = is_last ? sorter.kept_ : sorter.count_;
      if (!is_last || sorter.request_.wants_values) {
        arrays.values = Array(like.context(), like.layout(), count);
        value_count = count;
      }
      if (sorter.request_.wants_places) {
        arrays.places = Array(like.context(), integers, count);
        place_count = count;
      }
    }

    Sorted arrays;
    uint32_t value_count = 0;
    uint32_t place_count = 0;
  };

  // A kernel needs a buffer even for an array that it will not touch.
  LaunchArgument pass_any(const Array& array) const { return pass(array ? array : totals_); }

  size_t bytes_moved() const {
    return 2 * (now_.values.layout().bytes(1) + (request_.wants_places ? integers.bytes(1) : 0));
  }

  // There is always one pass, which makes the places and drops what is missing.
  void sort_from(uint32_t shift, bool is_final) {
    for (; shift + digit_bits < keys_.end_bit; shift += digit_bits) sort_digit(shift, false);
    sort_digit(shift, is_final);
  }

  void sort_digit(uint32_t shift, bool is_last) {
    algorithm_.launch_on(chunks_, "count_digits",
                         {pass(table_), pass(now_.values), pass(count_), pass(chunks_.length),
                          pass(chunks_.count), pass(keys_.coding), pass(shift)},
                         now_.values.layout().bytes(1));
    algorithm_.launch("scan_digits", {pass(table_), pass(totals_), pass(chunks_.count)}, digits,
                      3 * integers.bytes(chunks_.count));
    const Output out(*this, is_last);
    const uint32_t is_first = now_.places ? 0 : 1;
    algorithm_.launch_on(
        chunks_, "move_by_digit",
        {pass_any(out.arrays.values), pass_any(out.arrays.places), pass(out.value_count),
         pass(out.place_count), pass(now_.values), pass_any(now_.places), pass(is_first),
         pass(count_), pass(keys_.coding), pass(shift), pass(table_), pass(totals_),
         pass(chunks_.length), pass(chunks_.count)},
        2 * bytes_moved());
    now_ = out.arrays;
  }

  // False, with nothing changed, if a long run is out of order.
  bool settle(uint32_t shift) {
    const Output out(*this, true);
    const Array flag = zero_integers(table_.context(), 1);
    const Chunks chunks = algorithm_.cut(count_, reach + 2);
    algorithm_.launch_on(
        chunks, "settle_runs",
        {pass_any(out.arrays.values), pass_any(out.arrays.places), pass(out.value_count),
         pass(out.place_count), pass(now_.values), pass_any(now_.places), pass(count_),
         pass(keys_.coding), pass(shift), pass(flag), pass(chunks.length)},
        4 * bytes_moved());
    int32_t is_unsettled = 0;
    flag.read(0, {Scalar::i32, &is_unsettled, 1});
    if (is_unsettled == 0) now_ = out.arrays;
    return is_unsettled == 0;
  }

  SortRequest request_;
  KeyAlgorithm algorithm_;
  Keys keys_;
  uint32_t count_;
  uint32_t kept_;
  // Groups that run together then fill each other's lines of the cache. On an H100, that cuts a
  // pass over 1e8 doubles and their places from 1.9 ms to 1.3.
  Chunks chunks_;
  Array table_;
  Array totals_;
  Sorted now_;
};

}  // namespace

Sorted sort_stably(const Array& x, const SortRequest& request) {
  return Sorter(x, request, take_census(x)).run();
}

Array ranks_of(const Array& x, Ties ties, Missing missing) {
  const uint32_t keeps_missing = missing == Missing::dropped ? 1 : 0;
  const Sorted sorted =
      sort_stably(x, {false, keeps_missing != 0 ? Missing::last : missing, true, true});
  const auto rule = static_cast<uint32_t>(ties);
  const bool is_real = ties == Ties::average;
  KeyAlgorithm algorithm(x, "array/rank.cl",
                         {{"RANK", is_real ? "double" : "int"},
                          {"MISSING_RANK", is_real ? "NA_DOUBLE" : "NA_INTEGER"}});
  const auto count = static_cast<uint32_t>(x.count());
  Array result(x.context(), is_real ? Layout{Scalar::f64} : integers, count);
  // Four searches, each with a turn for each bit of the count.
  const size_t turns = size_t{4} * bit_width(count) + 1;
  const Chunks chunks = algorithm.cut(count, turns);
  algorithm.launch_on(chunks, "rank_sorted",
                      {pass(result), pass(sorted.values), pass(sorted.places), pass(count),
                       pass(chunks.length), pass(rule), pass(keeps_missing)},
                      x.layout().bytes(turns));
  return result;
}

}  // namespace anygpu
