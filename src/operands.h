// R values as the operands of work on a device. This is the one place that decides whether an
// operation on arrays runs there: everything here throws Declined if it is left to R.
#pragma once

#include <optional>
#include <vector>

#include "array/expression.h"
#include "boundary.h"

namespace anygpu {

// The device of those that are device arrays. All must be bare numbers or logicals, and not empty.
// `job` names the operation, reduction or algorithm. A CPU that "auto" took declines all but those
// at which it is known to beat R, and so any that has no name.
std::shared_ptr<Context> context_of_operands(const std::vector<SEXP>& values,
                                             std::string_view job = {});

// Plain values are copied now. `form` has a letter for each, as an Operation's does, or is empty.
// Plain doubles take single precision from device arrays that have it.
std::vector<Expression> as_operands(const std::vector<SEXP>& values, std::string_view form = {},
                                    std::string_view job = {});

// The values of a device array.
Expression as_operand(SEXP x, std::string_view job = {});

// What `work` gives, or NULL if it declines. That is quicker than a handler in R.
template <class Work>
SEXP unless_declined(Work work) {
  try {
    return work();
  } catch (const Declined& declined) {
    if (declined.device_without_doubles.empty()) return R_NilValue;
    call_r("mention_no_doubles", {r_string(declined.device_without_doubles)});
    return R_NilValue;
  }
}

std::vector<SEXP> items_of(SEXP list);

inline bool flag(SEXP x) { return Rf_asLogical(x) == TRUE; }

// A whole number that R has given as a length or a count.
size_t as_count(SEXP number);

// The first and last values of a vector that R holds as no more than that, like 1:n.
std::optional<std::pair<double, double>> ends_of_sequence(SEXP x);

}  // namespace anygpu
