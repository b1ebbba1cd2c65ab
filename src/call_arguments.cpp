// Reads a kernel's arguments from its frame, before anything is known of the device.
#include <cmath>

#include "call_plan.h"
#include "vectors.h"

namespace anygpu {
namespace {

SEXP evaluate(SEXP code, SEXP frame) {
  return in_r([&] { return Rf_eval(code, frame); });
}

// Calls a primitive of base R itself, since a parameter may have its name.
SEXP ask(const char* primitive, SEXP symbol, SEXP frame) {
  Keep keep;
  SEXP function = Rf_findFun(Rf_install(primitive), R_BaseEnv);
  return evaluate(keep(symbol == nullptr ? Rf_lang1(function) : Rf_lang2(function, symbol)), frame);
}

void refuse_extra_arguments(const KernelObject& kernel, SEXP frame) {
  if (Rf_asInteger(ask("...length", nullptr, frame)) == 0) return;
  Keep keep;
  SEXP extra = keep(ask("...names", nullptr, frame));
  std::string list;
  for (R_xlen_t i = 0; i < Rf_xlength(kernel.parameters()); ++i) {
    list += concat(i > 0 ? ", " : "", utf8(kernel.parameters(), i));
  }
  for (R_xlen_t i = 0; i < Rf_xlength(extra); ++i) {
    if (STRING_ELT(extra, i) == NA_STRING || utf8(extra, i).empty()) continue;
    fail(Fault::argument, "`", kernel.name(), "` has no parameter `", utf8(extra, i),
         "`. It takes (", list, ").");
  }
  fail(Fault::argument, "`", kernel.name(), "` was given too many arguments. It takes (", list,
       ").");
}

std::vector<size_t> read_sizes(const char* name, double least, SEXP frame) {
  SEXP given = evaluate(Rf_install(name), frame);
  std::vector<size_t> sizes;
  if (given == R_NilValue) return sizes;
  const bool is_numeric = means_its_numbers(given) && (Rf_isReal(given) || Rf_isInteger(given));
  const size_t count = is_numeric ? count_of(given) : 0;
  std::array<double, 3> numbers{};
  bool valid = count >= 1 && count <= numbers.size();
  if (valid) encode_vector(given, {Scalar::f64}, numbers.data());
  for (size_t d = 0; valid && d < count; ++d) {
    valid = numbers[d] >= least && numbers[d] <= 0x1p53 && numbers[d] == std::floor(numbers[d]);
    sizes.push_back(valid ? static_cast<size_t>(numbers[d]) : 0);
  }
  if (!valid)
    fail(Fault::argument, "`", name, "` must be 1 to 3 whole numbers, ", least, " or more.");
  return sizes;
}

Argument read_argument(SEXP symbol, SEXP frame, Keep& keep) {
  Argument argument;
  if (Rf_asLogical(ask("missing", symbol, frame)) == TRUE) return argument;
  argument.form = Argument::Form::object;
  argument.value = keep(evaluate(symbol, frame));
  if (TYPEOF(argument.value) != VECSXP) return argument;
  if (Rf_inherits(argument.value, "gpu_output") == TRUE) argument.form = Argument::Form::fresh;
  if (Rf_inherits(argument.value, "gpu_inplace") == TRUE) argument.form = Argument::Form::in_place;
  if (Rf_inherits(argument.value, "gpu_local") == TRUE) argument.form = Argument::Form::local;
  if (argument.form != Argument::Form::object) std::swap(argument.marker, argument.value);
  return argument;
}

void look_up_variable(Argument& argument, const std::vector<Argument>& all, Keep& keep) {
  SEXP symbol = field(argument.marker, "name");
  SEXP frame = field(argument.marker, "frame");
  const char* name = CHAR(PRINTNAME(symbol));
  for (const Argument* other = all.data(); other != &argument; ++other) {
    if (field(other->marker, "name") != symbol || field(other->marker, "frame") != frame) continue;
    fail(Fault::argument, "`", name, "` is given to gpu_inplace() twice in one call.");
  }
  const bool is_here = R_existsVarInFrame(frame, symbol) == TRUE;
  if (!is_here && Rf_asLogical(call_r("variable_exists", {argument.marker})) != TRUE) {
    fail(Fault::argument, "gpu_inplace() can't find the variable `", name, "`.");
  }
  if (is_here ? R_BindingIsLocked(symbol, frame) : R_EnvironmentIsLocked(frame)) {
    fail(Fault::argument, "gpu_inplace() can't change `", name, "`, because it is locked.");
  }
  argument.value = keep(evaluate(symbol, frame));
  argument.is_own_variable = is_here && R_BindingIsActive(symbol, frame) == FALSE;
}

// Finds the one device of the arrays passed, and whether their floating types are all single.
void survey_arrays(const KernelObject& kernel, Call& call) {
  size_t first = 0;
  bool has_float = false;
  bool has_double = false;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const DeviceVector on_device(call.arguments[i].value);
    if (!on_device) continue;
    const auto& context = on_device.home().context();
    context->queue();
    if (!call.context) {
      call.context = context;
      first = i;
    } else if (context != call.context) {
      const auto place = [&](size_t at, const Context& where) {
        return concat("`", utf8(kernel.parameters(), static_cast<R_xlen_t>(at)), "` is on device ",
                      where.device().id, " (", where.device().name, ")");
      };
      fail(Fault::device, place(first, *call.context), " but ", place(i, *context),
           ". Move one with as_gpu().");
    }
    const Scalar scalar = on_device.current().layout().scalar;
    has_float = has_float || scalar == Scalar::f32;
    has_double = has_double || scalar == Scalar::f64;
  }
  call.single_precision = has_float && !has_double;
}

}  // namespace

bool read_real(const KernelObject& kernel, SEXP real, bool otherwise) {
  const bool has_real = kernel.program().reading(false).has_real;
  if (real == R_NilValue) return has_real && otherwise;
  if (TYPEOF(real) != STRSXP || XLENGTH(real) != 1 || !one_of(utf8(real), "float double")) {
    fail(Fault::argument, "`.real` must be \"double\" or \"float\".");
  }
  if (!has_real) {
    fail(Fault::argument, "`.real` sets the `real` of <anygpu.cl>, which the source of `",
         kernel.name(), "` does not include.");
  }
  return utf8(real) == "float";
}

Call read_call(const KernelObject& kernel, SEXP frame, Keep& keep) {
  refuse_extra_arguments(kernel, frame);
  Call call;
  SEXP names = kernel.parameters();
  call.arguments.reserve(static_cast<size_t>(Rf_xlength(names)));
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    call.arguments.push_back(read_argument(Rf_installChar(STRING_ELT(names, i)), frame, keep));
  }
  call.request = {read_sizes(".global", 0, frame), read_sizes(".local", 1, frame),
                  read_sizes(".offset", 0, frame)};
  SEXP real = keep(evaluate(Rf_install(".real"), frame));
  SEXP gpu = evaluate(Rf_install(".gpu"), frame);
  if (TYPEOF(gpu) != LGLSXP || XLENGTH(gpu) != 1 || LOGICAL_ELT(gpu, 0) == NA_LOGICAL) {
    fail(Fault::argument, "`.gpu` must be TRUE or FALSE.");
  }
  call.wants_device_arrays = LOGICAL_ELT(gpu, 0) != 0;
  // Last, because evaluating any argument may change a variable.
  for (Argument& argument : call.arguments) {
    if (argument.form == Argument::Form::in_place) look_up_variable(argument, call.arguments, keep);
  }
  survey_arrays(kernel, call);
  call.wants_device_arrays = call.wants_device_arrays || call.context != nullptr;
  call.single_precision = read_real(kernel, real, call.single_precision);
  return call;
}

}  // namespace anygpu
