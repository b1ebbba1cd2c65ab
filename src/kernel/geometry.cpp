#include "kernel/geometry.h"

#include <algorithm>
#include <limits>

#include "system/error.h"

namespace anygpu {
namespace {

constexpr double max_work_items = 0x1p53;

std::string describe(const Sizes& sizes, unsigned dimensions) {
  std::string text;
  for (unsigned d = 0; d < dimensions; ++d) text += concat(d > 0 ? " x " : "", sizes[d]);
  return text;
}

size_t default_global(const Signature& signature, const std::vector<size_t>& lengths,
                      const LaunchRequest& request) {
  const auto refuse = [&](const std::string& why) {
    fail(Fault::argument, "`", signature.name, "` needs `.global`, the number of work-items: ", why,
         ".");
  };
  const Usage& usage = signature.usage;
  if (usage.dimensions > 1) refuse("it uses more than one dimension");
  if (usage.groups) refuse("it works in groups");
  if (!request.offset.empty()) refuse("`.offset` is given");
  size_t first = lengths.size();
  for (size_t i = 0; i < lengths.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    if (parameter.type.space != Space::global) continue;
    if (parameter.type.steps.size() > 1) refuse(concat("`", parameter.name, "` points to rows"));
    first = std::min(first, i);
    if (lengths[i] == lengths[first]) continue;
    refuse(concat("`", signature.parameters[first].name, "` has ", lengths[first],
                  " elements and `", parameter.name, "` has ", lengths[i]));
  }
  if (first == lengths.size()) refuse("it has no `global` array to take it from");
  if (usage.dimensions == 0 && lengths[first] > 1) refuse("it never calls get_global_id()");
  return lengths[first];
}

void copy_sizes(const char* name, const std::vector<size_t>& given, const Range& range, Sizes& to) {
  if (given.size() != range.dimensions) {
    fail(Fault::argument, "`", name, "` must have as many numbers as `.global` (", range.dimensions,
         "), not ", given.size(), ".");
  }
  std::copy(given.begin(), given.end(), to.begin());
}

void choose_group(const Signature& signature, const LaunchRequest& request, Range& range) {
  const Sizes& required = signature.required_group;
  const bool is_required = required[0] != 0;
  if (!request.local.empty()) {
    range.local = {1, 1, 1};
    copy_sizes(".local", request.local, range, range.local);
    if (is_required && range.local != required) {
      fail(Fault::argument, "`.local` is ", describe(range.local, range.dimensions), ", but `",
           signature.name, "` has a reqd_work_group_size of ", describe(required, 3), ".");
    }
  } else if (is_required) {
    range.local = required;
  } else if (signature.usage.groups) {
    fail(Fault::argument, "`", signature.name, "` needs `.local`, the size of a work-group: ",
         "it uses local memory, barriers or group ids.");
  } else {
    return;
  }
  for (size_t d = 0; d < 3; ++d) {
    if (range.local[d] != 0 && range.global[d] % range.local[d] == 0) continue;
    const unsigned shown = std::max(range.dimensions, static_cast<unsigned>(d) + 1);
    fail(Fault::argument, is_required ? "The kernel's reqd_work_group_size" : "`.local`", " (",
         describe(range.local, shown), ") must divide `.global` (", describe(range.global, shown),
         ").");
  }
}

}  // namespace

Range choose_range(const Signature& signature, const std::vector<size_t>& lengths,
                   const LaunchRequest& request) {
  Range range;
  if (request.global.empty()) {
    range.global[0] = default_global(signature, lengths, request);
  } else {
    range.dimensions = static_cast<unsigned>(request.global.size());
    copy_sizes(".global", request.global, range, range.global);
  }
  double items = 1;
  for (const size_t side : range.global) items *= static_cast<double>(side);
  if (items > max_work_items)
    fail(Fault::argument, "`.global` may ask for at most 2^53 work-items.");
  if (!request.offset.empty()) copy_sizes(".offset", request.offset, range, range.offset);
  choose_group(signature, request, range);
  const size_t reach = items == 0 ? 0 : range.offset[0] + range.global[0];
  for (size_t i = 0; i < lengths.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    if (!parameter.access.at_own_id || reach <= lengths[i]) continue;
    fail(Fault::argument, "`", parameter.name, "` has ", lengths[i], " elements, but the launch ",
         "would use ", reach, " of them. Arrays are never recycled.");
  }
  return range;
}

bool sets_every_element(const Parameter& parameter, size_t length, const Range& range) {
  // The kernel may keep its id in an int.
  constexpr auto most = static_cast<size_t>(std::numeric_limits<int32_t>::max());
  return parameter.access.overwrites && range.offset[0] == 0 && range.global[0] == length &&
         volume(range.global) > 0 && length <= most;
}

void check_group_fits(const Range& range, size_t max_group, const Sizes& max_sides,
                      const std::string& device) {
  bool fits = true;
  for (size_t d = 0; d < 3; ++d) fits = fits && range.local[d] <= max_sides[d];
  if (fits && volume(range.local) <= max_group) return;
  fail(Fault::argument, "A work-group (`.local`) of ", describe(range.local, range.dimensions),
       " is too large for ", device, ", which allows ", max_group, " work-items, within ",
       describe(max_sides, 3), ".");
}

void check_local_memory(const Signature& signature, size_t bytes, size_t most,
                        const std::string& device) {
  if (bytes <= most) return;
  fail(Fault::memory, "`", signature.name, "` needs ", bytes, " bytes of local memory, but ",
       device, " has ", most, ".");
}

}  // namespace anygpu
