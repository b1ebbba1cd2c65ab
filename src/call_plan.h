// One call of a kernel, checked against its signature. It is the same wherever the kernel runs.
#pragma once

#include <array>
#include <vector>

#include "altrep.h"
#include "kernel/geometry.h"
#include "kernel_object.h"

namespace anygpu {

// What the caller passed for one parameter.
struct Argument {
  enum class Form { missing, object, fresh, in_place, local };

  Form form = Form::missing;
  SEXP value = R_NilValue;   // for gpu_inplace(), the variable's value
  SEXP marker = R_NilValue;  // what gpu_output(), gpu_inplace() or gpu_local() gave
  bool is_unshared = false;  // gpu_inplace() of a value that only its variable holds
};

struct Call {
  std::vector<Argument> arguments;
  LaunchRequest request;
  std::shared_ptr<Context> context;  // of the device arrays passed; null if there are none
  bool single_precision = false;
  bool wants_device_arrays = false;
};

// Evaluates the arguments in a kernel's frame.
Call read_call(const KernelObject& kernel, SEXP frame, Keep& keep);

// `.real`, as whether it asks for single precision.
bool read_real(const KernelObject& kernel, SEXP real, bool otherwise);

struct Binding {
  enum class Role { value, local, input, fresh, copy, in_place };

  const Parameter* parameter = nullptr;
  const Argument* argument = nullptr;
  Role role = Role::value;
  Layout layout;
  size_t count = 0;             // numbers
  SEXP fill = R_NilValue;       // of a fresh array; NULL to leave it unset
  bool needs_fill = false;      // false too if the kernel sets every element
  std::vector<size_t> dim;      // of a fresh array; empty for a plain vector
  std::vector<uint64_t> bytes;  // of a value

  bool is_array() const { return role != Role::value && role != Role::local; }
  bool is_result() const { return is_array() && role != Role::input; }
  bool is_written() const { return is_result() || parameter->access.may_write; }
  // A logical variable must become an integer one.
  bool may_stay_in_place() const {
    return role == Role::in_place && argument->is_unshared && TYPEOF(argument->value) != LGLSXP;
  }
  size_t size() const { return layout.bytes(count); }
};

struct Plan {
  std::vector<Binding> bindings;
  Range range;
};

Plan plan_call(const KernelObject& kernel, const Signature& signature, const Call& call,
               Keep& keep);

// An array after the kernel has run: on a device, or a vector with no attributes, or neither if
// the variable was updated where it stood.
struct Outcome {
  Array array;
  SEXP vector = R_NilValue;
};

}  // namespace anygpu
