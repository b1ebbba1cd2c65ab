// Calls a kernel: decides between device and host, runs it there, and hands back its results.
#pragma once

#include "call_plan.h"

namespace anygpu {

// For .External2(), whose one argument is the kernel. The kernel's own are the variables of
// `frame`.
SEXP call_kernel(SEXP call, SEXP op, SEXP arguments, SEXP frame);
SEXP report_kernel_limits(SEXP kernel, SEXP real);

// gpu_output(). It is checked here because loops call it at every launch.
SEXP make_output(SEXP dim, SEXP fill);

// Called back by the assignment in sharing_question().
SEXP answer_sharing();

// Each gives an Outcome for every binding.
std::vector<Outcome> run_on_device(DeviceKernel& kernel, const std::shared_ptr<Context>& context,
                                   const Plan& plan);
std::vector<Outcome> run_host_code(const anygpu_host_kernel& kernel, const Signature& signature,
                                   const Plan& plan, Keep& keep);
std::vector<Outcome> run_fallback(const KernelObject& kernel, const Plan& plan, Keep& keep);

// Assigns the variables given to gpu_inplace(), and gives the other results: on `context` if
// `as_device_arrays`, else as plain vectors.
SEXP deliver(const Plan& plan, std::vector<Outcome>& outcomes,
             const std::shared_ptr<Context>& context, bool as_device_arrays);

// Gives a result's vector the attributes that it should have.
void shape_result(SEXP result, const Binding& binding);

}  // namespace anygpu
