#include "boundary.h"

#include <R_ext/GraphicsEngine.h>  // declares R_interrupts_suspended

#include <array>
#include <cstring>
#include <utility>

#include "array/expression.h"

namespace anygpu {
namespace {

constexpr std::array<const char*, 6> fault_names = {"device", "build", "argument",
                                                    "memory", "fork",  "unsupported"};

SEXP package_call(const char* function, std::initializer_list<SEXP> arguments) {
  Keep keep;
  for (SEXP argument : arguments) keep(argument);
  SEXP list = R_NilValue;
  for (auto argument = std::rbegin(arguments); argument != std::rend(arguments); ++argument) {
    list = keep(Rf_cons(*argument, list));
  }
  return Rf_lcons(Rf_install(function), list);
}

SEXP package_namespace = nullptr;
bool caller_suspends = false;

SEXP evaluate_in_package(SEXP call) {
  SEXP result = Rf_eval(PROTECT(call), package_namespace);
  UNPROTECT(1);
  return result;
}

SEXP abort_call(Fault fault, const std::string& message) {
  Keep keep;
  SEXP kind = keep(Rf_mkString(fault_names.at(static_cast<size_t>(fault))));
  return package_call("abort", {kind, r_string(message)});
}

}  // namespace

Suspension::Suspension() : outer_(std::exchange(caller_suspends, set(true))) {}

Suspension::~Suspension() { set(std::exchange(caller_suspends, outer_)); }

bool Suspension::is_callers() { return caller_suspends; }

bool Suspension::set(bool suspended) {
  return std::exchange(R_interrupts_suspended, suspended ? TRUE : FALSE) != FALSE;
}

void set_package_namespace(SEXP environment) { R_PreserveObject(package_namespace = environment); }

SEXP call_r(const char* function, std::initializer_list<SEXP> arguments) {
  Keep keep;
  SEXP call = keep(package_call(function, arguments));
  return in_r([&] { return evaluate_in_package(call); });
}

SEXP caught_failure() {
  try {
    throw;
  } catch (const Rcpp::LongjumpException& jump) {
    return jump.token;
  } catch (const Declined& declined) {
    return package_call("decline", {r_string(declined.device_without_doubles)});
  } catch (const HeldInterrupt&) {
    return package_call("release_interrupt", {});
  } catch (const Error& error) {
    return abort_call(error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    return abort_call(Fault::memory, "The host has run out of memory.");
  } catch (const std::exception& error) {
    return abort_call(Fault::argument, error.what());
  }
}

void raise(SEXP failure) {
  if (TYPEOF(failure) != LANGSXP) Rcpp::internal::resumeJump(failure);
  evaluate_in_package(failure);
  Rf_error("abort() returned");
}

SEXP show_warnings(SEXP result) {
  if (due_warnings == 0) return result;
  PROTECT(result);
  SEXP due = Rf_ScalarInteger(static_cast<int>(std::exchange(due_warnings, 0)));
  evaluate_in_package(package_call("warn_of_values", {due}));
  UNPROTECT(1);
  return result;
}

SEXP field(SEXP list, const char* name) {
  if (TYPEOF(list) != VECSXP) return R_NilValue;
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  const R_xlen_t count = Rf_xlength(names);
  const SEXP* items = count > 0 ? STRING_PTR_RO(names) : nullptr;
  for (R_xlen_t i = 0; i < count; ++i) {
    const char* item = CHAR(items[i]);
    if (item[0] == name[0] && std::strcmp(item, name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

std::string utf8(SEXP strings, R_xlen_t i) {
  if (TYPEOF(strings) != STRSXP || i >= XLENGTH(strings)) {
    fail(Fault::argument, "This object is damaged: a text is missing from it.");
  }
  return CHAR(STRING_ELT(strings, i));
}

SEXP r_string(const std::string& text) {
  return Rf_ScalarString(Rf_mkCharCE(text.c_str(), CE_UTF8));
}

}  // namespace anygpu
