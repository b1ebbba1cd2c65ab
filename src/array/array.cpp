#include "array/array.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "kernel/program.h"
#include "opencl/transfer.h"

namespace anygpu {
namespace {

// The numbers that lie in the first `bytes` bytes.
size_t count_in(Layout layout, size_t bytes) {
  const size_t places = bytes / facts(layout.scalar).bytes;
  return layout.padded ? places - places / 4 : places;
}

}  // namespace

Array::Array(const std::shared_ptr<Context>& context, Layout layout, size_t count)
    : buffer_(std::make_shared<Buffer>(context, layout.bytes(count))),
      layout_(layout),
      count_(count) {}

Array::Array(const std::shared_ptr<Context>& context, const Values& borrowed)
    : buffer_(std::make_shared<Buffer>(context, borrowed.layout().bytes(borrowed.count),
                                       borrowed.data)),
      layout_(borrowed.layout()),
      count_(borrowed.count) {}

void Array::write(size_t first, const Values& values, Rounding rounding) {
  upload(*buffer_, layout_.bytes(first), layout_.bytes(values.count),
         [&](void* staged, size_t offset, size_t bytes) {
           const Values part =
               values.part(count_in(layout_, offset) - first, count_in(layout_, bytes));
           encode(part, layout_, staged, rounding);
         });
}

void Array::read(size_t first, const Values& values) const {
  if (const size_t lead = layout_.padded ? first % 3 : 0; lead != 0) {
    std::vector<double> room(values.count + lead);
    const Values wider{values.scalar, room.data(), room.size()};
    read(first - lead, wider);
    std::memcpy(values.data, wider.part(lead, 0).data, values.layout().bytes(values.count));
    return;
  }
  download(*buffer_, layout_.bytes(first), layout_.bytes(values.count),
           [&](void* staged, size_t offset, size_t bytes) {
             decode(staged, layout_,
                    values.part(count_in(layout_, offset) - first, count_in(layout_, bytes)));
           });
}

void Array::fill(const Values& one) {
  const Layout single{layout_.scalar, false};
  uint64_t pattern = 0;
  encode(one, single, &pattern);
  buffer_->fill(&pattern, single.bytes(1));
}

Array Array::copy() const {
  Array result(context(), layout_, count_);
  result.buffer_->copy_from(*buffer_);
  return result;
}

// False if the device can't, or if it met a value that needs the host's closer look.
bool Array::convert_on_device(Array& result) const {
  const auto is_usual = [&](Layout layout) {
    const bool has_type = layout.scalar != Scalar::f64 || context()->device().has_double;
    const bool has_na = layout.scalar == Scalar::i32 || holds_all(layout.scalar, Scalar::f32);
    return !layout.padded && has_type && has_na;
  };
  if (!is_usual(layout_) || !is_usual(result.layout_)) return false;
  const auto program =
      library_program("array/convert.cl", {{"FROM", std::string(facts(layout_.scalar).name)},
                                           {"TO", std::string(facts(result.layout_.scalar).name)}});
  int32_t doubt = 0;
  const Values doubt_value{Scalar::i32, &doubt, 1};
  Array flag(context(), doubt_value.layout(), 1);
  const bool may_misfit = layout_.scalar != Scalar::i32 && result.layout_.scalar != Scalar::f64;
  if (may_misfit) flag.fill(doubt_value);
  Range range;
  range.global[0] = count_;
  program->on(context(), false)
      .kernel("convert")
      .launch({{&result.buffer()}, {&buffer()}, {&flag.buffer()}}, range,
              layout_.bytes(1) + result.layout_.bytes(1));
  if (may_misfit) flag.read(0, doubt_value);
  return doubt == 0;
}

Array Array::converted(Layout layout) const {
  if (layout == layout_) return copy();
  Array result(context(), layout, count_);
  if (count_ == 0 || convert_on_device(result)) return result;
  std::vector<double> room(std::min(count_, slab_count));
  for (size_t first = 0; first < count_; first += slab_count) {
    const Values slab{r_storage(layout_.scalar), room.data(), std::min(slab_count, count_ - first)};
    read(first, slab);
    result.write(first, slab);
  }
  return result;
}

Array zero_integers(const std::shared_ptr<Context>& context, size_t count) {
  int32_t zero = 0;
  const Values one{Scalar::i32, &zero, 1};
  Array result(context, one.layout(), count);
  result.fill(one);
  return result;
}

}  // namespace anygpu
