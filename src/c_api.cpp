// The C API's table, and its kernels. They are made and called as R code would do it, so that both
// routes have the same rules and the same errors.
#include "c_api.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "call.h"
#include "session.h"
#include "vectors.h"

namespace anygpu {
namespace c_api {

SEXP optional_string(const char* text) { return text == nullptr ? R_NilValue : r_string(text); }

namespace {

// Every `step`th string of a list that ends with a null pointer.
SEXP strings(const char* const* list, size_t first, size_t step) {
  size_t count = 0;
  while (list != nullptr && list[count] != nullptr) ++count;
  if (count % step != 0) fail(Fault::argument, "`defines` must have a value after each name.");
  if (list == nullptr) return R_NilValue;
  Keep keep;
  SEXP result = keep(Rf_allocVector(STRSXP, static_cast<R_xlen_t>(count / step)));
  for (size_t i = first; i < count; i += step) {
    SET_STRING_ELT(result, static_cast<R_xlen_t>(i / step), Rf_mkCharCE(list[i], CE_UTF8));
  }
  return result;
}

void kernel_new(const anygpu_source* source, SEXP* kernel) {
  Keep keep;
  const auto text = [&](const char* given) { return keep(optional_string(given)); };
  SEXP defines = keep(strings(source->defines, 1, 2));
  if (defines != R_NilValue) {
    Rf_setAttrib(defines, R_NamesSymbol, keep(strings(source->defines, 0, 2)));
  }
  *kernel = call_r("gpu_kernel", {text(source->source), text(source->file), text(source->package),
                                  text(source->name), keep(strings(source->outputs, 0, 1)), defines,
                                  text(source->options)});
}

SEXP sizes_vector(const anygpu_sizes& sizes) {
  if (sizes.count < 0 || sizes.count > 3) fail(Fault::argument, "anygpu_sizes has 0 to 3 sizes.");
  if (sizes.count == 0) return R_NilValue;
  SEXP result = Rf_allocVector(REALSXP, sizes.count);
  std::copy_n(sizes.size, sizes.count, REAL(result));
  return result;
}

SEXP copied_vector(SEXPTYPE type, const anygpu_argument& argument) {
  SEXP result = new_vector(type, argument.sizes.size[0]);
  const Values to = writable_values(result);
  if (to.count > 0) std::memcpy(to.data, argument.data, to.layout().bytes(to.count));
  return result;
}

SEXP inplace_marker(anygpu_array array) {
  value_of(array);
  static SEXP call = nullptr;
  if (call == nullptr) {
    Keep keep;
    SEXP function = keep(call_r("(", {Rf_install("gpu_inplace")}));
    R_PreserveObject(call = Rf_lang2(function, array_variable()));
  }
  // gpu_inplace() takes the variable from the environment that calls it.
  return in_r([&] { return Rf_eval(call, array); });
}

// What R code would pass. Not protected.
SEXP expression_for(const anygpu_argument& argument) {
  Keep keep;
  switch (argument.kind) {
    case ANYGPU_INPUT:
      if (argument.object == nullptr) break;
      if (!is_array(argument.object)) return Rf_lang2(R_QuoteSymbol, argument.object);
      // Not the value itself, which the call would leave counted as shared.
      value_of(argument.object);
      return Rf_lang3(R_DollarSymbol, argument.object, array_variable());
    case ANYGPU_INPLACE:
      return inplace_marker(argument.object);
    case ANYGPU_OUTPUT:
    case ANYGPU_UNSET_OUTPUT:
      check_array(argument.object);
      return make_output(
          keep(sizes_vector(argument.sizes)),
          argument.kind == ANYGPU_OUTPUT ? keep(Rf_ScalarReal(argument.number)) : R_NilValue);
    case ANYGPU_LOCAL:
      return call_r("gpu_local", {sizes_vector(argument.sizes)});
    case ANYGPU_NUMBER:
      return Rf_ScalarReal(argument.number);
    case ANYGPU_NUMBERS:
      return copied_vector(REALSXP, argument);
    case ANYGPU_BYTES:
      return copied_vector(RAWSXP, argument);
    default:
      break;
  }
  fail(Fault::argument, "An anygpu_argument must come from anygpu_input() or its like.");
}

// A kernel gives its new outputs in the order of its parameters.
void hand_over(SEXP results, const std::vector<anygpu_array>& outputs) {
  const bool is_list = TYPEOF(results) == VECSXP;
  const R_xlen_t count = is_list ? XLENGTH(results) : results == R_NilValue ? 0 : 1;
  if (static_cast<size_t>(count) != outputs.size()) {
    fail(Fault::argument, "An output of this kernel was left out, or given as an input, so what ",
         "the kernel wrote is lost. Give it as an output or in place. If a pointer is only read, ",
         "declare it `const`, or name the others in `outputs`.");
  }
  for (R_xlen_t i = 0; i < count; ++i) {
    set_value(outputs[static_cast<size_t>(i)], is_list ? VECTOR_ELT(results, i) : results);
    if (is_list) SET_VECTOR_ELT(results, i, R_NilValue);  // or it would count as shared
  }
}

void launch(SEXP kernel, const anygpu_range* range, const anygpu_argument* arguments, int count) {
  if (kernel == nullptr || Rf_inherits(kernel, "gpu_kernel") == FALSE) {
    fail(Fault::argument, "`kernel` must come from kernel_new() or gpu_kernel().");
  }
  Keep keep;
  SEXP call = keep(Rf_lang1(kernel));
  SEXP last = call;
  const auto add = [&](SEXP expression, const char* name = nullptr) {
    if (expression == R_NilValue) return;
    last = SETCDR(last, Rf_cons(expression, R_NilValue));
    if (name != nullptr) SET_TAG(last, Rf_install(name));
  };
  std::vector<anygpu_array> outputs;
  for (int i = 0; i < count; ++i) {
    add(expression_for(arguments[i]));
    if (arguments[i].kind == ANYGPU_OUTPUT || arguments[i].kind == ANYGPU_UNSET_OUTPUT) {
      outputs.push_back(arguments[i].object);
    }
  }
  if (range != nullptr) {
    add(sizes_vector(range->global), ".global");
    add(sizes_vector(range->local), ".local");
    add(sizes_vector(range->offset), ".offset");
    add(optional_string(range->real), ".real");
  }
  add(Rf_ScalarLogical(TRUE), ".gpu");
  hand_over(keep(in_r([&] { return Rf_eval(call, R_BaseEnv); })), outputs);
}

// Signals a failure in R as any other call would, but holds the jump before the caller's frames.
template <auto function, class... Arguments>
anygpu_failure held(Arguments... arguments) noexcept {
  try {
    in_r([&] {
      guard([&] { function(arguments...); });
      return R_NilValue;
    });
    return nullptr;
  } catch (const Rcpp::LongjumpException& jump) {
    return reinterpret_cast<anygpu_failure>(jump.token);
  }
}

void resume(anygpu_failure failure) { raise(reinterpret_cast<SEXP>(failure)); }

// Built packages index this table: add at its end only, and raise ANYGPU_API_VERSION.
const anygpu_api table = {
    ANYGPU_API_VERSION,      resume,           held<array_new>,       held<array_from_r>,
    held<array_from_memory>, held<array_to_r>, held<array_to_memory>, held<array_count>,
    held<array_assign>,      array_clear,      held<kernel_new>,      held<launch>,
    held<finish_work>,       held<device_id>,  held<borrow_opencl>,   held<borrow_buffer>};

const anygpu_api* table_for(int needed) {
  return guard([&] {
    if (needed > table.version) {
      fail(Fault::unsupported, "This code was compiled for version ", needed, " of anygpu's C API",
           ", but the installed anygpu has version ", table.version,
           ". Update anygpu, or reinstall the calling package from source.");
    }
    return &table;
  });
}

}  // namespace
}  // namespace c_api

void register_c_api() {
  const auto any_function = reinterpret_cast<void (*)()>(c_api::table_for);
  R_RegisterCCallable("anygpu", "c_api", reinterpret_cast<DL_FUNC>(any_function));
}

}  // namespace anygpu
