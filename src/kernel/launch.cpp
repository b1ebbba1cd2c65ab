#include "kernel/launch.h"

#include <algorithm>
#include <optional>

#include "kernel/geometry.h"
#include "opencl/quiet.h"
#include "system/embedder.h"

namespace anygpu {
namespace {

// A group this wide reads whole cache lines.
constexpr size_t usual_width = 32;
// Below this many work-items a second launch costs more than an awkward group size does.
constexpr size_t small_launch = size_t{1} << 16;

// NVIDIA's kernels read the offset as a 32-bit signed number.
constexpr size_t max_offset = (size_t{1} << 31) - 1;

size_t largest_divisor(size_t number, size_t most) {
  while (number % most != 0) --most;
  return most;
}

}  // namespace

DeviceKernel::DeviceKernel(Signature signature, std::shared_ptr<Context> context,
                           cl_program program)
    : signature_(std::move(signature)), kernel_(std::move(context), program, signature_.name) {
  if (limits().required_group[0] != 0) signature_.required_group = limits().required_group;
}

void DeviceKernel::check_limits(const std::vector<LaunchArgument>& arguments,
                                const Range& range) const {
  const Device& device = kernel_.context().device();
  check_group_fits(range, device.max_group, device.max_group_sides, device.name);
  if (has_short_offsets() &&
      *std::max_element(range.offset.begin(), range.offset.end()) > max_offset) {
    fail(Fault::unsupported, "`.offset` may be at most ", max_offset, " on ", device.name, ".");
  }
  size_t passed = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = signature_.parameters[i];
    if (parameter.type.space == Space::local) passed += arguments[i].bytes;
    if (parameter.type.space == Space::constant &&
        arguments[i].buffer->bytes() > device.constant_memory) {
      fail(Fault::memory, "`", parameter.name, "` has ", arguments[i].buffer->bytes(),
           " bytes, but a `constant` array on ", device.name, " may have ", device.constant_memory,
           ". Declare it `global const`.");
    }
  }
  // NVIDIA cards run kernels that declare more than they report, and refuse cleanly otherwise.
  if (passed == 0 && device.vendor == "NVIDIA") return;
  check_local_memory(signature_, passed + limits().local_memory, device.local_memory, device.name);
}

Sizes DeviceKernel::preferred_group(const Range& range) const {
  const Device& device = kernel_.context().device();
  const size_t most = std::min(usual_group_size, limits().max_group);
  // A CPU driver compiles again for each new group size, so it gets only two.
  if (device.type == "cpu") return {range.global[0] >= most ? most : 1, 1, 1};
  const auto room = [&](const Sizes& group, unsigned d) {
    return std::min(most / (volume(group) / group[d]), device.max_group_sides[d]);
  };
  Sizes group{1, 1, 1};
  if (volume(range.global) <= small_launch) {
    for (const unsigned d : {0U, 1U, 2U})
      group[d] = largest_divisor(range.global[d], room(group, d));
    if (volume(group) >= std::min(usual_width, volume(range.global))) return group;
  }
  group = {1, 1, 1};
  group[0] = std::min({range.global[0], usual_width, room(group, 0)});
  for (const unsigned d : {1U, 2U}) group[d] = std::min(range.global[d], room(group, d));
  group[0] *= std::min(range.global[0], room(group, 0)) / group[0];
  return group;
}

void DeviceKernel::enqueue(const Range& range) {
  // Some drivers compile, and talk, when they first see a kernel or a shape of work-group.
  std::optional<Quiet> quiet;
  if (!signature_.usage.prints && groups_seen_.insert(range.local).second) quiet.emplace();
  const auto attempt = [&] {
    return kernel_.enqueue(range.dimensions, range.offset.data(), range.global.data(),
                           range.has_groups() ? range.local.data() : nullptr);
  };
  int32_t code = attempt();
  if (code != cl::SUCCESS && is_under_way_) {
    // To stop now would leave half an update. The driver may only need its queue emptied.
    cl::Finish(kernel_.context().queue());
    code = attempt();
  }
  const bool is_refusal = code == cl::INVALID_WORK_GROUP_SIZE || code == cl::OUT_OF_RESOURCES;
  // NVIDIA reports 256 for kernels that can take more, so the driver is asked first.
  if (is_refusal && volume(range.local) > limits().max_group) {
    fail(Fault::argument, "`.local` asks for ", volume(range.local), " work-items, but `",
         signature_.name, "` can have ", limits().max_group, " in a group on ",
         kernel_.context().device().name, " (", code_name(code), ").");
  }
  if (code == cl::INVALID_GLOBAL_WORK_SIZE || code == cl::INVALID_GLOBAL_OFFSET) {
    fail(Fault::argument, "`.global` or `.offset` is too large for ",
         kernel_.context().device().name, " (", code_name(code), ").");
  }
  check(code, "launch a kernel");
  kernel_.context().submit();
  is_under_way_ = true;
}

// Left to itself, a driver gives a prime size work-groups of one. Where the kernel can't tell, the
// bulk runs in good groups and each dimension's remainder follows.
void DeviceKernel::enqueue_in_parts(const Range& whole) {
  Range bulk = whole;
  bulk.local = preferred_group(whole);
  std::vector<Range> remainders;
  for (unsigned d = 0; d < whole.dimensions; ++d) {
    const size_t left = bulk.global[d] % bulk.local[d];
    if (left == 0) continue;
    bulk.global[d] -= left;
    Range rest = bulk;
    // The remainder comes last, which keeps the bulk aligned, unless its offset would be too large.
    if (whole.offset[d] + whole.global[d] <= max_offset) {
      rest.offset[d] += bulk.global[d];
    } else {
      bulk.offset[d] += left;
    }
    rest.global[d] = left;
    remainders.push_back(rest);
  }
  // First, so that if the driver refuses the largest groups, nothing has changed.
  enqueue(bulk);
  for (const Range& rest : remainders) enqueue_in_parts(rest);
}

// Slices go along the longest dimension.
void DeviceKernel::enqueue_in_slices(const Range& whole, size_t work) {
  const size_t most_items = work_per_command(kernel_.context().device()) / work;
  const auto d = static_cast<size_t>(std::max_element(whole.global.begin(), whole.global.end()) -
                                     whole.global.begin());
  size_t step = std::max<size_t>(most_items / (volume(whole.global) / whole.global[d]), 1);
  const size_t grain = whole.has_groups() ? whole.local[d] : std::min(step, usual_group_size);
  step = std::max(step / grain, size_t{1}) * grain;
  Range slice = whole;
  for (size_t left = whole.global[d]; left > 0; left -= slice.global[d]) {
    const bool is_last = left <= step || (has_short_offsets() &&
                                          slice.offset[d] + step > max_offset - usual_group_size);
    slice.global[d] = is_last ? left : step;
    whole.has_groups() ? enqueue(slice) : enqueue_in_parts(slice);
    slice.offset[d] += slice.global[d];
  }
}

void DeviceKernel::run(const std::vector<LaunchArgument>& arguments, const Range& range,
                       size_t work) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const LaunchArgument& argument = arguments[i];
    if (argument.buffer != nullptr) {
      kernel_.set_argument(i, *argument.buffer);
    } else {
      kernel_.set_argument(i, argument.bytes, argument.value);
    }
  }
  is_under_way_ = false;
  try {
    if (work > 0) return enqueue_in_slices(range, work);
    range.has_groups() || signature_.usage.extent ? enqueue(range) : enqueue_in_parts(range);
  } catch (...) {
    for (const LaunchArgument& argument : arguments) {
      if (is_under_way_ && argument.is_updated) argument.buffer->spoil();
    }
    throw;
  }
}

void DeviceKernel::launch(const std::vector<LaunchArgument>& arguments, const Range& range,
                          size_t work) {
  check_limits(arguments, range);
  if (volume(range.global) == 0) return;
  Context& context = kernel_.context();
  context.perform(Work::launch, signature_.name, 0, [&] {
    if (!signature_.usage.prints) return run(arguments, range, work);
    std::string printed;
    {
      const Redirect errors(2);
      Capture capture;
      run(arguments, range, work);
      context.finish();
      check(cl::Finish(context.queue()), "finish its work");  // Drivers print only now.
      printed = capture.finish();
    }
    embedder()->print(printed);
  });
}

}  // namespace anygpu
