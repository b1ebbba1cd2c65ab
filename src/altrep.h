// A device array as an R vector. R reads it like any other, and the values come down on demand.
#pragma once

#include "array/expression.h"
#include "boundary.h"

namespace anygpu {

void register_altrep_classes();

// A vector with no attributes. Not protected.
SEXP wrap_array(Array array, SEXPTYPE type);
// `spent` are the arguments of the group method that gives this result, which must not read their
// values again. One that nothing else refers to may give up its storage, as in R's own arithmetic.
SEXP wrap_expression(Expression values, std::initializer_list<SEXP> spent = {});

// A handle on the device array behind an R value. It protects nothing.
class DeviceVector {
 public:
  // Sees through the wrappers that R puts round a vector to give it other attributes.
  explicit DeviceVector(SEXP x);

  explicit operator bool() const { return vector_ != nullptr; }

  // Where it lives and how. These compute and move nothing.
  const std::shared_ptr<Context>& context() const;
  Layout layout() const;
  Kind type() const;

  void compute() const;
  // Its current values: if R may have written to the host's copy, that goes up again.
  const Expression& expression() const;
  // The same, computed. Any warnings about them become due.
  const Array& current() const;
  // Whether a kernel may write to current(): only one variable can see it. If so, the host's copy
  // is dropped.
  bool claim() const;

  void read(size_t first, const Values& values) const;
  // A new vector with no attributes. Not protected.
  SEXP copy_to_host() const;

  // Whether only the host has its values as they now are, so that work on the device would begin
  // with an upload, or with computing them again.
  bool is_ahead_on_host() const;
  // Its twin, or NULL: a plain vector with the same values, which R's own functions read at full
  // speed. It may be shared with any variable, so it is never written.
  SEXP twin() const;
  void set_twin(SEXP plain) const;

 private:
  SEXP vector_ = nullptr;
  bool is_wrapped_ = false;
};

}  // namespace anygpu
