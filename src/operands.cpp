#include "operands.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "altrep.h"
#include "arrays.h"
#include "kernel/lexer.h"
#include "session.h"
#include "vectors.h"

namespace anygpu {
namespace {

Kind type_of_plain(SEXP x) {
  if (TYPEOF(x) == LGLSXP) return Kind::logical;
  if (TYPEOF(x) == INTSXP) return Kind::integer;
  return TYPEOF(x) == REALSXP ? Kind::real : Kind::complex;
}

Expression from_plain(SEXP x, const std::shared_ptr<Context>& context, Kind type) {
  const auto length = static_cast<size_t>(XLENGTH(x));
  if (length == 1) {
    if (type != Kind::complex) return number(context, type, Rf_asReal(x));
    const Rcomplex value = COMPLEX_ELT(x, 0);
    return number(context, type, value.r, value.i);
  }
  check_type(*context, type);
  if (const auto ends = ends_of_sequence(x); ends && type != Kind::single) {
    return applied(type == Kind::integer ? "count_integer" : "count_real",
                   {counter(context, length), number(context, Kind::index, ends->first),
                    number(context, Kind::index, ends->first < ends->second ? 1 : -1)});
  }
  return stored(upload_vector(x, context, {facts(type).scalar}), type);
}

// As a single, the floor in `pmax(p, 1e-300)` would be 0.
bool is_too_small_for_single(SEXP x) {
  return XLENGTH(x) == 1 && Rf_asReal(x) != 0 &&
         std::fabs(Rf_asReal(x)) < std::numeric_limits<float>::min();
}

bool is_integer_in_value(SEXP x) {
  if (XLENGTH(x) != 1) return false;
  const double value = Rf_asReal(x);
  return std::fabs(value) <= INT_MAX && value == std::trunc(value);
}

// Measured with PoCL on two cores; tools/bench/cases-cpu.R holds these to it. Each of the
// operations is level with R on its own, and gains by fusing. The driver's other functions are
// slower than R's.
constexpr size_t least_length_for_cpu = size_t{1} << 18;
constexpr R_xlen_t least_values_for_distances = 4096;
constexpr std::string_view operations_for_cpu =
    "+ - * / square unary+ unary- == != < > <= >= & | unary! is.na is.nan is.finite is.infinite "
    "as_logical ifelse abs sign floor ceiling trunc round sqrt exp log log1p";

// R sees in one pass that values are in order already. A sample of a twin is enough to suspect it.
bool seems_in_order(SEXP x) {
  constexpr R_xlen_t samples = 256;
  SEXP twin = DeviceVector(x).twin();
  if (twin == R_NilValue) return false;
  std::vector<double> sample;
  for (R_xlen_t i = 0; i < XLENGTH(twin); i += XLENGTH(twin) / samples) {
    sample.push_back(TYPEOF(twin) == REALSXP ? REAL(twin)[i] : INTEGER(twin)[i]);
  }
  return std::is_sorted(sample.begin(), sample.end()) ||
         std::is_sorted(sample.rbegin(), sample.rend());
}

bool cpu_beats_r(std::string_view job, const std::vector<SEXP>& values) {
  // R has only a plain loop for these.
  if (job == "batch" || (job == "distances" && XLENGTH(values[1]) >= least_values_for_distances))
    return true;
  R_xlen_t length = 0;
  for (SEXP value : values) {
    length = std::max(length, XLENGTH(value));
    // R has no single precision to give.
    if (const DeviceVector on_device(value); on_device && on_device.type() == Kind::single)
      return true;
  }
  for (SEXP value : values) {
    const DeviceVector on_device(value);
    // R would have finished in the time of an upload, or of recycling.
    const bool is_ready = on_device && XLENGTH(value) == length && !on_device.is_ahead_on_host();
    if (TYPEOF(value) == CPLXSXP || (!is_ready && (on_device || XLENGTH(value) > 1))) return false;
  }
  if (static_cast<size_t>(length) < least_length_for_cpu) return false;
  if (one_of(job, "sum mean var")) {
    // The gain is in not storing what is summed.
    const Node& summed = *DeviceVector(values[0]).expression();
    return summed.type >= Kind::single && summed.operation != nullptr && !summed.was_fused;
  }
  // R orders integers of a narrow range by counting them.
  if (job == "order" && TYPEOF(values[0]) != REALSXP) return false;
  if (one_of(job, "order sort rank")) return !seems_in_order(values[0]);
  return one_of(job, operations_for_cpu);
}

}  // namespace

std::shared_ptr<Context> context_of_operands(const std::vector<SEXP>& values,
                                             std::string_view job) {
  std::shared_ptr<Context> context;
  for (SEXP value : values) {
    if (!has_numbers(value) || TYPEOF(value) == RAWSXP || XLENGTH(value) == 0 || !is_bare(value)) {
      throw Declined();
    }
    const DeviceVector on_device(value);
    if (!on_device) continue;
    on_device.context()->check_usable();
    if (context && context != on_device.context()) {
      const auto place = [](const Device& device) {
        return concat("device ", device.id, " (", device.name, ")");
      };
      fail(Fault::device, "One array is on ", place(context->device()), " but another is on ",
           place(on_device.context()->device()), ". Move one with as_gpu().");
    }
    context = on_device.context();
  }
  if (!context || (defers_to_r(*context) && !cpu_beats_r(job, values))) throw Declined();
  for (SEXP value : values) {
    if (const DeviceVector on_device(value); on_device) check_type(*context, on_device.type());
  }
  return context;
}

std::vector<Expression> as_operands(const std::vector<SEXP>& values, std::string_view form,
                                    std::string_view job) {
  const auto context = context_of_operands(values, job);
  const auto letter = [&](size_t i) { return form.empty() ? 'N' : form[i]; };
  std::vector<Expression> operands(values.size());
  Kind widest = Kind::logical;  // of the device arrays that are to be given a common type
  for (size_t i = 0; i < values.size(); ++i) {
    const DeviceVector on_device(values[i]);
    if (on_device) operands[i] = on_device.expression();
    const Kind type = on_device                      ? operands[i]->type
                      : TYPEOF(values[i]) == CPLXSXP ? Kind::complex
                                                     : widest;
    if (letter(i) == 'N' || letter(i) == 'K') widest = std::max(widest, type);
  }
  const bool compares = !form.empty() && form.back() == 'L';
  for (size_t i = 0; i < values.size(); ++i) {
    if (operands[i]) continue;
    Kind type = letter(i) == 'X' ? Kind::index : type_of_plain(values[i]);
    if (type == Kind::real && widest == Kind::single && !is_too_small_for_single(values[i])) {
      type = Kind::single;
    }
    // So `i > 0` needs no doubles.
    if (type == Kind::real && compares && widest <= Kind::integer &&
        is_integer_in_value(values[i])) {
      type = Kind::integer;
    }
    try {
      operands[i] = from_plain(values[i], context, type);
    } catch (const Misfit&) {
      operands[i] = from_plain(values[i], context, Kind::real);
    }
  }
  return operands;
}

Expression as_operand(SEXP x, std::string_view job) { return as_operands({x}, {}, job)[0]; }

std::vector<SEXP> items_of(SEXP list) {
  std::vector<SEXP> items;
  for (R_xlen_t i = 0; i < XLENGTH(list); ++i) items.push_back(VECTOR_ELT(list, i));
  return items;
}

size_t as_count(SEXP number) {
  const double count = Rf_asReal(number);
  if (!(count >= 0 && count <= static_cast<double>(R_XLEN_T_MAX))) throw Declined();
  return static_cast<size_t>(count);
}

// R keeps the length, the start and the step in data1, and nothing in data2 until it is expanded.
std::optional<std::pair<double, double>> ends_of_sequence(SEXP x) {
  if ((TYPEOF(x) != INTSXP && TYPEOF(x) != REALSXP) || ALTREP(x) == 0) return std::nullopt;
  SEXP parts = R_altrep_data1(x);
  if (TYPEOF(parts) != REALSXP || ALTREP(parts) != 0 || XLENGTH(parts) != 3 ||
      R_altrep_data2(x) != R_NilValue) {
    return std::nullopt;
  }
  const double length = REAL(parts)[0];
  const double first = REAL(parts)[1];
  const double step = REAL(parts)[2];
  const auto at = [&](R_xlen_t i) {
    return TYPEOF(x) == INTSXP ? INTEGER_ELT(x, i) : REAL_ELT(x, i);
  };
  const double last = first + step * (length - 1);
  const bool agrees = length == static_cast<double>(XLENGTH(x)) && std::fabs(step) == 1 &&
                      first == std::trunc(first) && at(0) == first && at(XLENGTH(x) - 1) == last;
  return agrees ? std::optional(std::pair(first, last)) : std::nullopt;
}

}  // namespace anygpu
