// Calls a kernel's `fallback` with plain vectors, and holds its results to the kernel's types.
#include "arrays.h"
#include "call.h"
#include "vectors.h"

namespace anygpu {
namespace {

using Role = Binding::Role;

SEXP plain_argument(const Binding& binding) {
  Keep keep;
  const SEXPTYPE type = r_type_of(binding.layout.scalar);
  if (binding.role == Role::local) return binding.argument->marker;
  if (binding.role == Role::fresh) {
    SEXP fill = keep(binding.fill == R_NilValue ? Rf_ScalarInteger(0) : binding.fill);
    SEXP one = keep(convert_vector(fill, binding.layout, type));
    SEXP array = keep(new_vector(type, binding.count));
    Rf_copyVector(array, one);
    shape_result(array, binding);
    return array;
  }
  SEXP value = binding.argument->value;
  if (!DeviceVector(value) && storage_of(TYPEOF(value)) == binding.layout.scalar) {
    return as_host(value);
  }
  SEXP plain =
      keep(convert_vector(value, binding.layout, TYPEOF(value) == CPLXSXP ? CPLXSXP : type));
  copy_attributes(plain, value);
  return plain;
}

}  // namespace

std::vector<Outcome> run_fallback(const KernelObject& kernel, const Plan& plan, Keep& keep) {
  const auto count = static_cast<R_xlen_t>(plan.bindings.size());
  SEXP arguments = keep(Rf_allocVector(VECSXP, count));
  SEXP is_result = keep(Rf_allocVector(LGLSXP, count));
  for (R_xlen_t i = 0; i < count; ++i) {
    const Binding& binding = plan.bindings[static_cast<size_t>(i)];
    SET_VECTOR_ELT(arguments, i, naming_misfits(binding.parameter->name, [&] {
                     return plain_argument(binding);
                   }));
    LOGICAL(is_result)[i] = binding.is_result() ? TRUE : FALSE;
  }
  const Range& range = plan.range;
  SEXP global =
      keep(Rcpp::NumericVector(range.global.begin(), range.global.begin() + range.dimensions));
  SEXP results = keep(call_r("call_fallback", {kernel.list(), arguments, is_result, global}));
  std::vector<Outcome> outcomes(plan.bindings.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Binding& binding = plan.bindings[i];
    if (!binding.is_result()) continue;
    const std::string& name = binding.parameter->name;
    SEXP result = field(results, name.c_str());
    if (!means_its_numbers(result) || count_of(result) != binding.count) {
      fail(Fault::argument, "The `fallback` of `", kernel.name(), "` must give ", binding.count,
           " values for `", name, "`, not ",
           means_its_numbers(result) ? concat(count_of(result)) : describe_kind(result), ".");
    }
    outcomes[i].vector = keep(naming_misfits(name, [&] {
      return convert_vector(result, binding.layout, r_type_of(binding.layout.scalar));
    }));
  }
  return outcomes;
}

}  // namespace anygpu
