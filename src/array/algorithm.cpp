#include "array/algorithm.h"

#include <algorithm>

namespace anygpu {

Algorithm::Algorithm(const std::shared_ptr<Context>& context, const std::string& file, size_t most,
                     Defines defines, const Prelude& prelude) {
  const Device& device = context->device();
  most = std::min({most, device.max_group, device.max_group_sides[0]});
  defines.emplace_back("GROUP", "");
  // A kernel's own limit is known only once it is built.
  do {
    group_ = power_of_two_below(most);
    defines.back().second = std::to_string(group_);
    program_ = library_program(file, defines, prelude);
    built_ = &program_->on(context, false);
    for (const Signature& signature : built_->signatures()) {
      most = std::min(most, built_->kernel(signature.name).limits().max_group);
    }
  } while (group_ > std::max<size_t>(most, 1));
}

void Algorithm::launch(const std::string& kernel, const std::vector<LaunchArgument>& arguments,
                       size_t groups, size_t work) {
  Range range;
  range.global[0] = groups * group_;
  range.local = {group_, 1, 1};
  built_->kernel(kernel).launch(arguments, range, std::max<size_t>(work / group_, 1));
}

}  // namespace anygpu
