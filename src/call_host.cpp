// Runs a call's kernel on the host, in R's own vectors wherever their layout allows.
#include "call.h"
#include "kernel/host/run.h"
#include "system/ledger.h"
#include "vectors.h"

namespace anygpu {
namespace {

using Role = Binding::Role;

bool is_r_layout(Layout layout) { return layout == Layout{r_storage(layout.scalar)}; }

// The argument's own memory, or null if the kernel needs a copy.
const void* own_memory(const Binding& binding) {
  SEXP value = binding.argument->value;
  if (binding.role == Role::fresh || binding.layout != Layout{storage_of(TYPEOF(value))})
    return nullptr;
  const bool is_exclusive = binding.may_stay_in_place() && ALTREP(value) == 0;
  return !binding.is_written() || is_exclusive ? DATAPTR_OR_NULL(value) : nullptr;
}

// A vector whose bytes are the array as the kernel sees it.
SEXP stage(const Binding& binding) {
  Keep keep;
  SEXP staged =
      keep(is_r_layout(binding.layout) ? new_vector(r_type_of(binding.layout.scalar), binding.count)
                                       : new_vector(RAWSXP, binding.size()));
  void* memory = writable_values(staged).data;
  if (binding.role != Role::fresh) {
    encode_vector(binding.argument->value, binding.layout, memory);
  } else if (binding.needs_fill) {
    fill_encoded(binding.fill, binding.layout, memory, binding.count);
  }
  return staged;
}

}  // namespace

std::vector<Outcome> run_host_code(const anygpu_host_kernel& kernel, const Signature& signature,
                                   const Plan& plan, Keep& keep) {
  std::vector<Outcome> outcomes(plan.bindings.size());
  std::vector<HostArgument> arguments;
  arguments.reserve(plan.bindings.size());
  size_t local_bytes = kernel.local_bytes;
  for (size_t i = 0; i < plan.bindings.size(); ++i) {
    const Binding& binding = plan.bindings[i];
    if (binding.role == Role::value) {
      arguments.push_back(HostArgument::value(binding.bytes.data()));
    } else if (binding.role == Role::local) {
      arguments.push_back(HostArgument::local(binding.size()));
      local_bytes += binding.size();
    } else if (const void* memory = own_memory(binding)) {
      arguments.push_back(HostArgument::array(memory));
    } else {
      SEXP staged = keep(naming_misfits(binding.parameter->name, [&] { return stage(binding); }));
      arguments.push_back(HostArgument::array(DATAPTR_RO(staged)));
      if (binding.is_result()) outcomes[i].vector = staged;
    }
  }
  check_group_fits(plan.range, host_max_group, {host_max_group, host_max_group, host_max_group},
                   "the host");
  check_local_memory(signature, local_bytes, host_local_memory, "the host");
  account(
      Work::launch, signature.name, 0, 0, [&] { run_on_host(kernel, arguments, plan.range); },
      [] {});
  for (size_t i = 0; i < plan.bindings.size(); ++i) {
    const Binding& binding = plan.bindings[i];
    SEXP& vector = outcomes[i].vector;
    if (vector == R_NilValue || is_r_layout(binding.layout)) continue;
    vector = keep(naming_misfits(binding.parameter->name, [&] {
      return decode_vector(DATAPTR_RO(vector), binding.layout, binding.count,
                           r_type_of(binding.layout.scalar));
    }));
  }
  return outcomes;
}

}  // namespace anygpu
