// Puts a call's arrays on the device, and launches.
#include "call.h"
#include "vectors.h"

namespace anygpu {
namespace {

using Role = Binding::Role;

// An empty Array means that the kernel can use the argument's own buffer.
Array prepare(const Binding& binding, const std::shared_ptr<Context>& context) {
  if (binding.role == Role::fresh) {
    Array array(context, binding.layout, binding.count);
    if (!binding.needs_fill) return array;
    each_slab(binding.fill, [&](size_t /*first*/, const Values& one) { array.fill(one); });
    return array;
  }
  const DeviceVector on_device(binding.argument->value);
  if (!on_device) return upload_vector(binding.argument->value, context, binding.layout);
  if (on_device.current().layout() == binding.layout) {
    if (!binding.is_written()) return {};
    if (binding.may_stay_in_place() && on_device.claim()) return {};
  }
  return on_device.current().converted(binding.layout);
}

}  // namespace

std::vector<Outcome> run_on_device(DeviceKernel& kernel, const std::shared_ptr<Context>& context,
                                   const Plan& plan) {
  std::vector<Outcome> outcomes(plan.bindings.size());
  std::vector<LaunchArgument> arguments(plan.bindings.size());
  for (size_t i = 0; i < plan.bindings.size(); ++i) {
    const Binding& binding = plan.bindings[i];
    if (!binding.is_array()) {
      arguments[i] = {nullptr, binding.role == Role::value ? binding.bytes.data() : nullptr,
                      binding.size()};
      continue;
    }
    Array& array = outcomes[i].array;
    array = naming_misfits(binding.parameter->name, [&] { return prepare(binding, context); });
    arguments[i].buffer =
        &(array ? array : DeviceVector(binding.argument->value).current()).buffer();
    arguments[i].is_updated = !array && binding.is_written();
  }
  kernel.launch(arguments, plan.range);
  for (size_t i = 0; i < plan.bindings.size(); ++i) {
    if (!plan.bindings[i].is_result()) outcomes[i] = {};
  }
  return outcomes;
}

}  // namespace anygpu
