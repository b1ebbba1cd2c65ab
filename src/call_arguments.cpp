// Reads a kernel's arguments from its frame, before anything is known of the device.
#include <climits>
#include <cmath>

#include "call.h"
#include "vectors.h"

namespace anygpu {
namespace {

// The values of the dotted arguments that every kernel takes.
struct Settings {
  SEXP global = R_NilValue;
  SEXP local = R_NilValue;
  SEXP offset = R_NilValue;
  SEXP gpu = Rf_ScalarLogical(FALSE);
  SEXP real = R_NilValue;
  SEXP extra_names = nullptr;  // of any arguments that match no parameter
};

// Base R's functions are called by value, because a parameter may have their names.
SEXP primitive(const char* name) { return Rf_findFun(Rf_install(name), R_BaseEnv); }

SEXP ask_frame(SEXP function, SEXP frame) {
  SEXP answer = Rf_eval(PROTECT(Rf_lang1(function)), frame);
  UNPROTECT(1);
  return answer;
}

// All in one visit to R, since this is most of the cost of a small call. The frame protects the
// values.
Settings evaluate_arguments(SEXP names, SEXP frame, std::vector<Argument>& arguments) {
  static SEXP missing = primitive("missing");
  static SEXP nargs = primitive("nargs");
  static SEXP dots_length = primitive("...length");
  static const std::array<SEXP, 5> dotted = {Rf_install(".global"), Rf_install(".local"),
                                             Rf_install(".offset"), Rf_install(".gpu"),
                                             Rf_install(".real")};
  Settings settings;
  in_r([&] {
    int unread = Rf_asInteger(ask_frame(nargs, frame));
    SEXP question = PROTECT(Rf_lang2(missing, R_NilValue));
    for (size_t i = 0; i < arguments.size(); ++i) {
      SEXP symbol = Rf_installChar(STRING_ELT(names, static_cast<R_xlen_t>(i)));
      SETCADR(question, symbol);
      if (LOGICAL_ELT(Rf_eval(question, frame), 0) == TRUE) continue;
      arguments[i].form = Argument::Form::object;
      arguments[i].value = Rf_eval(symbol, frame);
      --unread;
    }
    UNPROTECT(1);
    if (unread == 0) return R_NilValue;
    settings = {Rf_eval(dotted[0], frame), Rf_eval(dotted[1], frame), Rf_eval(dotted[2], frame),
                Rf_eval(dotted[3], frame), Rf_eval(dotted[4], frame)};
    if (Rf_asInteger(ask_frame(dots_length, frame)) > 0) {
      settings.extra_names = ask_frame(primitive("...names"), frame);
    }
    return R_NilValue;
  });
  return settings;
}

[[noreturn]] void refuse_extra_arguments(const KernelObject& kernel, SEXP extra) {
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

// Empty unless `given` is whole numbers from `least` to `most`.
std::vector<size_t> read_counts(SEXP given, double least, double most) {
  if (!means_its_numbers(given) || (TYPEOF(given) != REALSXP && TYPEOF(given) != INTSXP)) return {};
  std::vector<double> numbers(count_of(given));
  encode_vector(given, {Scalar::f64}, numbers.data());
  for (const double number : numbers) {
    if (!(number >= least && number <= most && number == std::floor(number))) return {};
  }
  return {numbers.begin(), numbers.end()};
}

std::vector<size_t> read_sizes(const char* name, double least, SEXP given) {
  if (given == R_NilValue) return {};
  std::vector<size_t> sizes = read_counts(given, least, 0x1p53);
  if (sizes.empty() || sizes.size() > 3) {
    fail(Fault::argument, "`", name, "` must be 1 to 3 whole numbers, ", least, " or more.");
  }
  return sizes;
}

void recognize_marker(Argument& argument) {
  if (TYPEOF(argument.value) != VECSXP) return;
  if (Rf_inherits(argument.value, "gpu_inplace") == TRUE) {
    argument.form = Argument::Form::in_place;
  } else if (Rf_inherits(argument.value, "gpu_output") == TRUE) {
    argument.form = Argument::Form::fresh;
  } else if (Rf_inherits(argument.value, "gpu_local") == TRUE) {
    argument.form = Argument::Form::local;
  } else {
    return;
  }
  std::swap(argument.marker, argument.value);
}

SEXP examined = nullptr;
bool examined_is_shared = false;

// Byte code counts its hold on a value, as on the first x in `x - update(x)`, only while an
// assignment such as `x[] <-` is under way. So the question is asked from inside one.
bool is_shared(SEXP value) {
  if (MAYBE_SHARED(value)) return true;
  static SEXP question = nullptr;
  if (question == nullptr) R_PreserveObject(question = call_r("sharing_question"));
  examined = value;
  in_r([] { return Rf_eval(VECTOR_ELT(question, 0), VECTOR_ELT(question, 1)); });
  return examined_is_shared;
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
  argument.value = keep(in_r([&] { return Rf_eval(symbol, frame); }));
  argument.is_unshared =
      is_here && R_BindingIsActive(symbol, frame) == FALSE && !is_shared(argument.value);
}

// Finds the one device of the arrays passed, and whether their floating types are all single.
void survey_arrays(const KernelObject& kernel, Call& call) {
  size_t first = 0;
  bool has_float = false;
  bool has_double = false;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const DeviceVector on_device(call.arguments[i].value);
    if (!on_device) continue;
    const auto& context = on_device.context();
    context->check_usable();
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

SEXP answer_sharing() {
  examined_is_shared = MAYBE_SHARED(examined);
  return Rf_ScalarInteger(1);
}

SEXP make_output(SEXP dim, SEXP fill) {
  const std::vector<size_t> sides = read_counts(dim, 0, Rf_xlength(dim) == 1 ? 0x1p62 : INT_MAX);
  if (sides.empty()) fail(Fault::argument, "`dim` must be whole numbers, 0 or more.");
  if (fill != R_NilValue && (!means_its_numbers(fill) || count_of(fill) != 1)) {
    fail(Fault::argument, "`fill` must be one number, or NULL.");
  }
  Keep keep;
  std::array<const char*, 3> names = {"dim", "fill", ""};
  SEXP output = keep(Rf_mkNamed(VECSXP, names.data()));
  SET_VECTOR_ELT(output, 0, Rf_allocVector(REALSXP, XLENGTH(dim)));
  std::copy(sides.begin(), sides.end(), REAL(VECTOR_ELT(output, 0)));
  SET_VECTOR_ELT(output, 1, fill);
  Rf_setAttrib(output, R_ClassSymbol, keep(Rf_mkString("gpu_output")));
  return output;
}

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
  Call call;
  call.arguments.resize(static_cast<size_t>(Rf_xlength(kernel.parameters())));
  const auto [global, local, offset, gpu, real, extra_names] =
      evaluate_arguments(kernel.parameters(), frame, call.arguments);
  if (extra_names != nullptr) refuse_extra_arguments(kernel, extra_names);
  call.request = {read_sizes(".global", 0, global), read_sizes(".local", 1, local),
                  read_sizes(".offset", 0, offset)};
  if (TYPEOF(gpu) != LGLSXP || XLENGTH(gpu) != 1 || LOGICAL_ELT(gpu, 0) == NA_LOGICAL) {
    fail(Fault::argument, "`.gpu` must be TRUE or FALSE.");
  }
  call.wants_device_arrays = LOGICAL_ELT(gpu, 0) != 0;
  // Last, because evaluating any argument may change a variable.
  for (Argument& argument : call.arguments) {
    recognize_marker(argument);
    if (argument.form == Argument::Form::in_place) look_up_variable(argument, call.arguments, keep);
  }
  survey_arrays(kernel, call);
  call.wants_device_arrays = call.wants_device_arrays || call.context != nullptr;
  call.single_precision = read_real(kernel, real, call.single_precision);
  return call;
}

}  // namespace anygpu
