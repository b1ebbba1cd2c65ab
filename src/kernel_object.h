// A kernel as R holds it: a list of plain data, so that it can be saved. docs/architecture.md
// gives the format.
#pragma once

#include <memory>

#include "boundary.h"
#include "kernel/program.h"

namespace anygpu {

class KernelObject {
 public:
  explicit KernelObject(SEXP list);

  SEXP list() const { return list_; }
  const std::string& name() const { return name_; }
  Program& program() const { return *program_; }
  SEXP parameters() const { return parameters_; }
  SEXP fallback() const { return field(list_, "fallback"); }

  // Its signature with no device.
  const Signature& signature(bool single_precision) const;
  // Fails if it can't be called from R as `signature` has it.
  void check_callable(const Signature& signature) const;

  bool is_output(const Parameter& parameter) const;
  // Whether the caller may leave an output out.
  bool is_optional(const Parameter& parameter, const Signature& signature) const;

 private:
  SEXP list_;
  SEXP parameters_;
  SEXP outputs_;
  std::string name_;
  std::shared_ptr<Program> program_;
};

// Gives list(program, kernels). Each of `kernels` has its parameters' names and which are writable.
SEXP read_kernels(SEXP text, SEXP paths, SEXP folders, SEXP defines, SEXP options);
// Gives list(text, keys, notes) for a list of saved programs: see Shipment.
SEXP ship_programs(SEXP programs);
// Each parameter's declaration and role.
SEXP describe_kernel(SEXP kernel);

}  // namespace anygpu
