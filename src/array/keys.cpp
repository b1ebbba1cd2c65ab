#include "array/keys.h"

#include <algorithm>

namespace anygpu {
namespace {

// Mesa's CPU driver ends a work-item's loops after 65535 turns in all, and was seen to count one
// turn as two.
constexpr size_t max_turns = 16000;

// With sort.cl's other arrays, a tile of this many doubles for each work-item just fits in 32 KB.
constexpr size_t tile_items = 14;
// On an H100, a census of 1e8 doubles takes 0.37 ms with 6, and 0.28 ms with this or more.
constexpr size_t chunks_per_unit = 24;

Chunks chunks_of(size_t count, size_t length) {
  return {static_cast<uint32_t>(length), static_cast<uint32_t>(divide_up(count, length))};
}

Defines with_key_type(Defines defines, Scalar scalar) {
  defines.emplace_back("WIDTH", std::to_string(facts(scalar).bytes * 8));
  defines.emplace_back("IS_FLOATING", facts(scalar).is_floating ? "1" : "0");
  defines.emplace_back("ITEMS", std::to_string(tile_items));
  return defines;
}

}  // namespace

// A CPU's thread does best with a chunk to itself.
KeyAlgorithm::KeyAlgorithm(const Array& x, const std::string& file, Defines defines)
    : Algorithm(x.context(), file, x.context()->device().type == "cpu" ? 1 : usual_group_size,
                with_key_type(std::move(defines), x.layout().scalar)),
      compute_units_(std::max(x.context()->device().compute_units, 1U)) {}

Chunks KeyAlgorithm::cut(size_t count, size_t turns) const {
  const size_t tile = group() * tile_items;
  const size_t least = divide_up(usual_group_size, group());
  const size_t wanted = std::max(divide_up(count, tile * compute_units_ * chunks_per_unit), least);
  return chunks_of(count, tile * std::min(wanted, max_turns / turns / tile_items));
}

Chunks KeyAlgorithm::cut_finely(size_t count) const {
  return group() == 1 ? cut(count) : chunks_of(count, usual_group_size * tile_items);
}

void KeyAlgorithm::launch_on(Chunks chunks, const std::string& kernel,
                             const std::vector<LaunchArgument>& arguments, size_t bytes) {
  launch(kernel, arguments, chunks.count, chunks.length * bytes);
}

Census take_census(const Array& x) {
  KeyAlgorithm algorithm(x, "array/census.cl");
  const auto count = static_cast<uint32_t>(x.count());
  const Chunks chunks = algorithm.cut(count);
  std::vector<Census> parts(chunks.count);
  const Values words = as_words(parts.data(), parts.size());
  const Array found(x.context(), words.layout(), words.count);
  algorithm.launch_on(chunks, "take_census",
                      {pass(found), pass(x), pass(count), pass(chunks.length)},
                      x.layout().bytes(1));
  found.read(0, words);
  Census whole = parts.back();
  parts.pop_back();
  for (const Census& part : parts) {
    whole.least = std::min(whole.least, part.least);
    whole.greatest = std::max(whole.greatest, part.greatest);
    whole.bits |= part.bits;
    whole.missing += part.missing;
    whole.plain_zeros += part.plain_zeros;
  }
  if (whole.missing == count) whole.least = whole.greatest = 0;
  return whole;
}

Keys::Keys(const Census& census, bool is_decreasing, bool has_missing_first) {
  const auto least = static_cast<uint64_t>(is_decreasing ? -census.greatest : census.least);
  const auto greatest = static_cast<uint64_t>(is_decreasing ? -census.least : census.greatest);
  // Every level is a multiple of this. Whole numbers held as doubles have a large one.
  const uint64_t unit = census.bits == 0 ? 1 : census.bits & (~census.bits + 1);
  low_bit = bit_width(unit) - 1;
  end_bit = std::max(bit_width(greatest - least + (census.missing > 0 ? unit : 0)), low_bit);
  // Missing values go to the far end of the range, so that their leading digits are their own.
  const uint64_t highest = low_bits(end_bit) - low_bits(low_bit);
  coding.flip = is_decreasing ? ~uint64_t{0} : 0;
  coding.origin = has_missing_first ? greatest - highest : least;
  coding.missing = has_missing_first ? 0 : highest;
}

}  // namespace anygpu
