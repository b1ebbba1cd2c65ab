// Where R's long jumps and C++'s exceptions meet. Neither may cross the other's frames.
#pragma once

#include <Rcpp/Lightest>
#include <initializer_list>
#include <string>

#include "system/error.h"

namespace anygpu {

// R acts on a pending interrupt at any allocation, by a jump. So while one of these lives,
// interrupts wait, except inside in_r(), where they are as they were before it.
class Suspension {
 public:
  Suspension();
  ~Suspension();
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;

  // Whether they were suspended already when the newest one began.
  static bool is_callers();
  // Has R hold interrupts back, or not, and gives the former setting.
  static bool set(bool suspended);

 private:
  bool outer_;
};

// Runs R API calls that may jump; a jump leaves as an exception. The result is not protected.
template <class Code>
SEXP in_r(Code code) {
  // The result goes round unwindProtect(), which would leave it counted as shared for ever.
  SEXP result = R_NilValue;
  Rcpp::unwindProtect([&] {
    // After a jump, R itself puts this back.
    const bool suspended = Suspension::set(Suspension::is_callers());
    result = code();
    Suspension::set(suspended);
    return R_NilValue;
  });
  return result;
}

void set_package_namespace(SEXP environment);

// Calls a function of the package's R code.
SEXP call_r(const char* function, std::initializer_list<SEXP> arguments = {});

// Thrown when check_interrupt() has caught a condition.
struct HeldInterrupt {};

// Inside a catch block: what raise() needs to carry on in R.
SEXP caught_failure();
[[noreturn]] void raise(SEXP failure);

// Wraps all C++ that R calls.
template <class Body>
auto guard(Body body) {
  SEXP failure = R_NilValue;
  {
    const Suspension suspension;
    try {
      return body();
    } catch (...) {
      failure = caught_failure();
    }
  }
  raise(failure);
}

// Signals the warnings that are due, keeping `result` safe. It may jump, so it follows a guard().
SEXP show_warnings(SEXP result);

// Protects objects until it is destroyed. Unlike Rcpp's classes it leaves reference counts alone,
// and those decide whether an array can be updated in place.
class Keep {
 public:
  Keep() = default;
  ~Keep() { UNPROTECT(count_); }
  Keep(const Keep&) = delete;
  Keep& operator=(const Keep&) = delete;

  SEXP operator()(SEXP object) {
    ++count_;
    return PROTECT(object);
  }

 private:
  int count_ = 0;
};

// An element of a named list; NULL if there is none.
SEXP field(SEXP list, const char* name);

std::string utf8(SEXP strings, R_xlen_t i = 0);
SEXP r_string(const std::string& text);

}  // namespace anygpu
