#include "session.h"

#include <R_ext/GraphicsEngine.h>  // Rf_onintr()

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "kernel/source.h"
#include "system/embedder.h"
#include "system/machine.h"

namespace anygpu {
namespace {

// 0 if the option is not set.
double positive_option(SEXP name, const char* meaning) {
  SEXP value = Rf_GetOption1(name);
  if (value == R_NilValue) return 0;
  const bool is_number = Rf_isReal(value) || Rf_isInteger(value);
  const double number = is_number && XLENGTH(value) == 1 ? Rf_asReal(value) : 0;
  if (!(number >= 1)) {
    fail(Fault::argument, "The option `", CHAR(PRINTNAME(name)), "` must be ", meaning, ".");
  }
  return number;
}

bool cores_are_limited() {
  const char* limit = std::getenv("_R_CHECK_LIMIT_CORES_");
  return limit != nullptr && *limit != '\0' && !one_of(limit, "false FALSE");
}

// An interrupt, or the error of a time limit, between check_interrupt() and allow_interrupt().
SEXP held_condition = nullptr;

// NULL if R has none. It uses no R code of ours, since arrays are still read after an unload.
SEXP catch_interrupt() {
  SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
  SET_STRING_ELT(classes, 0, Rf_mkChar("interrupt"));
  SET_STRING_ELT(classes, 1, Rf_mkChar("error"));
  const auto check = [](void*) {
    Suspension::set(false);
    R_CheckUserInterrupt();
    Suspension::set(true);
    return R_NilValue;
  };
  const auto give = [](SEXP condition, void*) { return condition; };
  SEXP caught = R_tryCatch(check, nullptr, classes, give, nullptr, nullptr, nullptr);
  UNPROTECT(1);
  return caught;
}

class Session : public Embedder {
 public:
  int threads() override {
    static SEXP name = Rf_install("anygpu.threads");
    constexpr double most = 1024;
    const double chosen = positive_option(name, "a number, 1 or more");
    const int count = chosen > 0 ? static_cast<int>(std::min(chosen, most)) : usable_cores();
    return cores_are_limited() ? std::min(count, 2) : count;
  }

  size_t memory_limit() override {
    static SEXP name = Rf_install("anygpu.memory_limit");
    const double chosen = positive_option(name, "a positive number of bytes");
    return chosen > 0 && chosen < 0x1p63 ? static_cast<size_t>(chosen) : Embedder::memory_limit();
  }

  std::string cache_folder() override { return utf8(call_r("cache_folder")); }

  std::string scratch_folder() override { return utf8(call_r("scratch_folder")); }

  std::string compile(const std::string& text, const std::string& label) override {
    Keep keep;
    SEXP bytes = call_r("compile_host_code", {keep(r_string(text)), r_string(label)});
    return {RAW(bytes), RAW(bytes) + XLENGTH(bytes)};
  }

  std::string compiler_identity() override { return utf8(call_r("compiler_identity")); }

  void collect_garbage(bool full) override {
    call_r("collect_garbage", {Rf_ScalarLogical(full ? TRUE : FALSE)});
  }

  // R's handlers must not run while the console is redirected or our threads are at work. So the
  // condition is caught here, and signalled again once the call has unwound.
  void check_interrupt() override {
    constexpr double least_interval = 0.02;
    if (Suspension::is_callers() || seconds_now() < last_check_ + least_interval) return;
    last_check_ = seconds_now();
    // With a second one, they stay suspended in R too, until catch_interrupt() has its handlers.
    const Suspension suspension;
    SEXP caught = in_r(catch_interrupt);
    if (caught == R_NilValue) return;
    if (held_condition != nullptr) R_ReleaseObject(held_condition);
    R_PreserveObject(held_condition = caught);
    throw HeldInterrupt();
  }

  std::string caller() override { return utf8(call_r("profiled_call")); }

  void print(std::string_view text) override {
    in_r([&] {
      Rprintf("%.*s", static_cast<int>(text.size()), text.data());
      return R_NilValue;
    });
  }

 private:
  double last_check_ = 0;
};

constexpr int not_chosen = -1;
int selected_id = not_chosen;
bool is_chosen_by_auto = false;

int current_id() {
  if (driver_is_parents()) return 0;
  if (selected_id == not_chosen) call_r("select_afresh");
  return selected_id;
}

}  // namespace

std::shared_ptr<Context> selected_context() {
  while (true) {
    const int id = current_id();
    try {
      return id == 0 ? nullptr : context_of(id);
    } catch (const DriverFailure&) {
      // The choice is made again, among the devices that start.
      selected_id = not_chosen;
    }
  }
}

bool defers_to_r(const Context& context) {
  const Device& device = context.device();
  return is_chosen_by_auto && device.id == selected_id && device.type == "cpu";
}

SEXP start_session(SEXP package_namespace, SEXP kernel_folder) {
  set_package_namespace(package_namespace);
  static Session session;
  embedder() = &session;
  library_folder() = utf8(kernel_folder);
  selected_id = not_chosen;
  return R_NilValue;
}

SEXP select_device(SEXP id, SEXP is_auto) {
  is_chosen_by_auto = Rf_asLogical(is_auto) == TRUE;
  return Rf_ScalarInteger(std::exchange(selected_id, Rf_asInteger(id)));
}

SEXP selected_device() { return Rf_ScalarInteger(current_id()); }

SEXP has_core_limit() { return Rf_ScalarLogical(cores_are_limited() ? TRUE : FALSE); }

SEXP finish_work() {
  finish_every_context();
  return R_NilValue;
}

SEXP allow_interrupt() {
  if (Rf_inherits(held_condition, "error") == TRUE) call_r("stop", {held_condition});
  // Only R's own routine runs options(error =) and options(interrupt =), and ends a script.
  in_r([] {
    Rf_onintr();
    return R_NilValue;
  });
  fail(Fault::unsupported, "An operation that was interrupted can't be resumed. Call it again.");
}

void settle_drivers_at_exit() {
  SEXP token = R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue);
  R_PreserveObject(token);
  R_RegisterCFinalizerEx(
      token, [](SEXP) { let_drivers_settle(); }, TRUE);
}

}  // namespace anygpu
