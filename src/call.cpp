#include "call.h"

#include <algorithm>

#include "session.h"

namespace anygpu {
namespace {

bool has_double_parameter(const Signature& signature) {
  return std::any_of(signature.parameters.begin(), signature.parameters.end(),
                     [](auto& parameter) { return parameter.type.element.scalar == Scalar::f64; });
}

// Null if the kernel must run on the host. This is the one place that decides.
DeviceKernel* kernel_for_device(const KernelObject& kernel, const std::shared_ptr<Context>& context,
                                bool single_precision) {
  if (!context) return nullptr;
  DeviceProgram& program = kernel.program().on(context, single_precision);
  const Signature& signature = program.signature(kernel.name());
  kernel.check_callable(signature);
  if (context->device().has_double) return &program.kernel(kernel.name());
  try {
    if (!has_double_parameter(signature)) return &program.kernel(kernel.name());
  } catch (const Error& error) {
    if (error.fault() != Fault::build) throw;
  }
  return nullptr;
}

// Without `code` if the kernel has a fallback.
struct OnHost {
  HostKernel kernel;
  const Signature& signature;
};

OnHost kernel_for_host(const KernelObject& kernel, bool single_precision) {
  const Signature& scanned = kernel.signature(single_precision);
  kernel.check_callable(scanned);
  HostProgram& program = kernel.program().on_host(single_precision);
  if (kernel.fallback() != R_NilValue) return {{}, program.signature(scanned, nullptr)};
  auto found = program.shipped(kernel.name(), [&] {
    return Rcpp::as<std::vector<std::string>>(call_r("host_libraries", {kernel.list()}));
  });
  if (!found) {
    found = program.compiled(kernel.name());
    call_r("note_not_shipped", {kernel.list(), r_string(program.key())});
  }
  return {*found, program.signature(scanned, found->code)};
}

}  // namespace

SEXP call_kernel(SEXP /*call*/, SEXP /*op*/, SEXP arguments, SEXP frame) {
  Keep keep;
  const KernelObject object(CADR(arguments));
  const Call call = read_call(object, frame, keep);
  const auto context = call.context ? call.context : selected_context();
  Plan plan;
  std::vector<Outcome> outcomes;
  if (DeviceKernel* built = kernel_for_device(object, context, call.single_precision)) {
    plan = plan_call(object, built->signature(), call, keep);
    outcomes = run_on_device(*built, context, plan);
  } else {
    const auto [host, signature] = kernel_for_host(object, call.single_precision);
    if (context) call_r("mention_no_doubles", {r_string(context->device().name)});
    plan = plan_call(object, signature, call, keep);
    outcomes = host.code != nullptr ? run_host_code(*host.code, signature, plan, keep)
                                    : run_fallback(object, plan, keep);
  }
  SEXP result = keep(deliver(plan, outcomes, context, call.wants_device_arrays && context));
  // R prints a value or not by the last thing evaluated.
  static SEXP invisible = Rf_install("invisible");
  return Rf_eval(result == R_NilValue ? keep(Rf_lang1(invisible)) : result, R_BaseEnv);
}

SEXP report_kernel_limits(SEXP kernel, SEXP real) {
  const KernelObject object(kernel);
  const bool single_precision = read_real(object, real, false);
  KernelLimits limits;
  if (const DeviceKernel* built = kernel_for_device(object, selected_context(), single_precision)) {
    limits = built->limits();
  } else {
    const auto [host, signature] = kernel_for_host(object, single_precision);
    limits = {host_max_group, 1, host.code != nullptr ? host.code->local_bytes : 0,
              signature.required_group};
  }
  const Sizes& required = limits.required_group;
  return Rcpp::List::create(
      Rcpp::Named("max_work_group") = static_cast<double>(limits.max_group),
      Rcpp::Named("work_group_multiple") = static_cast<double>(limits.group_multiple),
      Rcpp::Named("local_memory") = static_cast<double>(limits.local_memory),
      Rcpp::Named("required_work_group") = Rcpp::NumericVector(
          required.begin(), required[0] == 0 ? required.begin() : required.end()));
}

}  // namespace anygpu
