#include "call_plan.h"

#include <algorithm>

#include "vectors.h"

namespace anygpu {
namespace {

using Form = Argument::Form;
using Role = Binding::Role;

template <class... Parts>
[[noreturn]] void refuse(const Parameter& parameter, const Parts&... parts) {
  fail(Fault::argument, "`", parameter.name, "` (", parameter.text, ") ", parts...);
}

// Checks the kind and number of the values, and gives that number.
size_t count_values(const Parameter& parameter, SEXP x) {
  const Element& element = parameter.type.element;
  const bool takes_raw = facts(element.scalar).bytes == 1;
  const bool takes_complex = facts(element.scalar).is_floating && element.lanes == 2;
  const bool suits = means_its_numbers(x) &&
                     (TYPEOF(x) == RAWSXP ? takes_raw : !element.is_struct) &&
                     (TYPEOF(x) != CPLXSXP || takes_complex);
  if (!suits) {
    refuse(parameter, "takes ", element.is_struct ? "a raw vector" : "numbers", ", not ",
           describe_kind(x), ".");
  }
  const size_t count = count_of(x);
  const char* unit = element.is_struct ? " byte" : " number";
  const char* plural = element.lanes == 1 ? "" : "s";
  if (!parameter.is_array() && count != element.lanes) {
    refuse(parameter, "takes ", element.lanes, unit, plural, ", not ", count, ".");
  }
  if (count % element.lanes != 0) {
    refuse(parameter, "takes ", element.lanes, unit, "s to an element, but was given ", count, ".");
  }
  return count;
}

void bind_value(Binding& binding) {
  const Parameter& parameter = *binding.parameter;
  SEXP value = binding.argument->value;
  binding.count = count_values(parameter, value);
  binding.bytes.resize(binding.size() / sizeof(uint64_t) + 1);
  naming_misfits(parameter.name,
                 [&] { encode_vector(value, binding.layout, binding.bytes.data()); });
}

// `sides` count elements; a vector type's lanes become a first dimension.
void set_shape(Binding& binding, const std::vector<size_t>& sides) {
  const size_t lanes = binding.parameter->type.element.lanes;
  auto count = static_cast<double>(lanes);
  for (const size_t side : sides) count *= static_cast<double>(side);
  if (count > 0x1p52) {
    fail(Fault::memory, "Can't allocate ", count, " numbers for `", binding.parameter->name,
         "`: an R vector holds at most 2^52.");
  }
  binding.count = static_cast<size_t>(count);
  if (sides.size() == 1) return;
  binding.dim = sides;
  if (lanes > 1) binding.dim.insert(binding.dim.begin(), lanes);
}

void bind_fresh(Binding& binding) {
  SEXP marker = binding.argument->marker;
  SEXP dim = field(marker, "dim");
  set_shape(binding, {REAL(dim), REAL(dim) + XLENGTH(dim)});
  binding.fill = field(marker, "fill");
  if (binding.fill == R_NilValue) return;
  uint64_t unused = 0;
  naming_misfits(concat("fill` of `", binding.parameter->name),
                 [&] { encode_vector(binding.fill, {binding.layout.scalar}, &unused); });
}

Role array_role(const KernelObject& kernel, const Parameter& parameter, Form form) {
  if (!kernel.is_output(parameter)) {
    if (form == Form::object) return Role::input;
    refuse(parameter, "is an input, so it takes an array, not ",
           form == Form::fresh ? "gpu_output()." : "gpu_inplace().");
  }
  if (form == Form::in_place) return Role::in_place;
  return form == Form::object ? Role::copy : Role::fresh;
}

Binding bind(const KernelObject& kernel, const Signature& signature, const Parameter& parameter,
             const Argument& argument) {
  Binding binding;
  binding.parameter = &parameter;
  binding.argument = &argument;
  binding.layout = parameter.type.element.layout();
  const Form form = argument.form;
  if (parameter.type.space == Space::local) {
    if (form != Form::local) refuse(parameter, "needs gpu_local(n), for n elements.");
    binding.role = Role::local;
    set_shape(binding, {static_cast<size_t>(Rf_asReal(field(argument.marker, "n")))});
    return binding;
  }
  if (form == Form::local)
    refuse(parameter, "is not a `local` pointer, so it can't take gpu_local().");
  if (form == Form::missing && !kernel.is_optional(parameter, signature)) {
    refuse(parameter, "is missing.",
           kernel.is_output(parameter)
               ? " It is an output: pass gpu_output(), gpu_inplace() or an array to start from. If "
                 "some pointers are only read, name the others in gpu_kernel(outputs =)."
               : "");
  }
  if (!parameter.is_array()) {
    if (form != Form::object) refuse(parameter, "is passed by value, so it can't be an output.");
    bind_value(binding);
    return binding;
  }
  binding.role = array_role(kernel, parameter, form);
  if (form == Form::fresh) bind_fresh(binding);
  if (binding.role == Role::fresh) return binding;
  binding.count = count_values(parameter, argument.value);
  // Raw bytes given to a char stay bytes, unless they come back as a new result.
  if (TYPEOF(argument.value) == RAWSXP && binding.role != Role::copy)
    binding.layout.scalar = Scalar::u8;
  return binding;
}

size_t elements(const Binding& binding) {
  return binding.count / binding.parameter->type.element.lanes;
}

// The input whose shape an output that was left out takes. Tables in `constant` come last.
const Binding& first_input(const std::vector<Binding>& bindings) {
  return *std::min_element(bindings.begin(), bindings.end(), [](auto& a, auto& b) {
    const auto rank = [](const Binding& binding) {
      return std::make_pair(binding.role != Role::input, binding.parameter->type.space);
    };
    return rank(a) < rank(b);
  });
}

void take_shape(Binding& output, const Binding& input) {
  Keep keep;
  SEXP dim = keep(Rf_getAttrib(input.argument->value, R_DimSymbol));
  std::vector<size_t> sides;
  for (R_xlen_t d = 0; d < Rf_xlength(dim); ++d) {
    sides.push_back(static_cast<size_t>(INTEGER_ELT(dim, d)));
  }
  const size_t lanes = input.parameter->type.element.lanes;
  if (lanes > 1 && TYPEOF(input.argument->value) != CPLXSXP) {
    const bool lanes_lead = !sides.empty() && sides[0] == lanes;
    if (lanes == output.parameter->type.element.lanes) {
      output.count = input.count;
      output.dim = sides;
      return;
    }
    sides.erase(sides.begin(), lanes_lead ? sides.begin() + 1 : sides.end());
  }
  set_shape(output, sides.empty() ? std::vector<size_t>{elements(input)} : sides);
}

}  // namespace

Plan plan_call(const KernelObject& kernel, const Signature& signature, const Call& call,
               Keep& keep) {
  Plan plan;
  plan.bindings.reserve(call.arguments.size());
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    plan.bindings.push_back(bind(kernel, signature, signature.parameters[i], call.arguments[i]));
  }
  std::vector<size_t> lengths;
  lengths.reserve(plan.bindings.size());
  for (Binding& binding : plan.bindings) {
    if (binding.argument->form == Form::missing) {
      take_shape(binding, first_input(plan.bindings));
      binding.fill = keep(Rf_ScalarInteger(0));
    }
    lengths.push_back(elements(binding));
  }
  plan.range = choose_range(signature, lengths, call.request);
  for (Binding& binding : plan.bindings) {
    const Parameter& parameter = *binding.parameter;
    const size_t items = volume(plan.range.global);
    if (binding.argument->form == Form::missing &&
        (items != elements(binding) || parameter.type.steps.size() > 1)) {
      refuse(parameter, "is missing, and ", items, " work-items run for the ", elements(binding),
             " elements of the first input, so its size is unknown. Pass gpu_output().");
    }
    binding.needs_fill =
        binding.fill != R_NilValue && !sets_every_element(parameter, elements(binding), plan.range);
  }
  return plan;
}

}  // namespace anygpu
