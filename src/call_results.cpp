// Turns what a kernel wrote into R values.
#include "arrays.h"
#include "call.h"
#include "vectors.h"

namespace anygpu {
namespace {

using Role = Binding::Role;

// How a variable holds what a kernel wrote to it. As with `x[] <- values`, it never narrows.
Layout updated_layout(SEXP variable, Layout written) {
  const DeviceVector on_device(variable);
  const Layout own = on_device ? on_device.layout() : Layout{storage_of(TYPEOF(variable))};
  if (holds_all(own.scalar, written.scalar)) return own;
  return holds_all(r_storage(written.scalar), own.scalar) ||
                 r_storage(written.scalar) == Scalar::f64
             ? written
             : Layout{r_storage(own.scalar)};
}

void set_dim(SEXP x, const std::vector<size_t>& sides) {
  if (sides.empty()) return;
  Keep keep;
  SEXP dim = keep(Rf_allocVector(INTSXP, static_cast<R_xlen_t>(sides.size())));
  std::copy(sides.begin(), sides.end(), INTEGER(dim));
  in_r([&] { return Rf_setAttrib(x, R_DimSymbol, dim); });
}

SEXP make_result(const Binding& binding, Outcome& outcome, const std::shared_ptr<Context>& context,
                 bool as_device_array) {
  Layout layout = binding.layout;
  SEXPTYPE type = r_type_of(layout.scalar);
  if (binding.role == Role::in_place) {
    SEXP variable = binding.argument->value;
    layout = updated_layout(variable, layout);
    type = TYPEOF(variable) == CPLXSXP ? CPLXSXP : r_type_of(layout.scalar);
    as_device_array = static_cast<bool>(DeviceVector(variable));
  }
  Keep keep;
  SEXP result = outcome.vector;
  Array array = std::move(outcome.array);
  if (as_device_array) {
    if (!array) array = upload_vector(result, context, layout);
    result =
        wrap_array(array.layout() == layout ? std::move(array) : array.converted(layout), type);
  } else if (array) {
    result = download_vector(array, type);
  } else if (TYPEOF(result) != static_cast<int>(type)) {
    result = convert_vector(result, {storage_of(type)}, type);
  }
  shape_result(keep(result), binding);
  if (as_device_array) mark_as_gpu(result);
  return result;
}

}  // namespace

void shape_result(SEXP result, const Binding& binding) {
  SEXP given = binding.argument->value;
  if (binding.role == Role::fresh) return set_dim(result, binding.dim);
  if (XLENGTH(given) == XLENGTH(result)) return copy_attributes(result, given);
  // Complex values went in, and pairs of doubles come out.
  const Rcpp::RObject dim = Rf_getAttrib(given, R_DimSymbol);
  if (dim.isNULL()) return;
  auto sides = Rcpp::as<std::vector<size_t>>(dim);
  sides.insert(sides.begin(), 2);
  set_dim(result, sides);
}

SEXP deliver(const Plan& plan, std::vector<Outcome>& outcomes,
             const std::shared_ptr<Context>& context, bool as_device_arrays) {
  Keep keep;
  std::vector<std::pair<const Binding*, SEXP>> returned;
  std::vector<std::pair<const Binding*, SEXP>> assigned;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Binding& binding = plan.bindings[i];
    if (!outcomes[i].array && outcomes[i].vector == R_NilValue) continue;
    SEXP result = keep(naming_misfits(binding.parameter->name, [&] {
      return make_result(binding, outcomes[i], context, as_device_arrays);
    }));
    (binding.role == Role::in_place ? assigned : returned).emplace_back(&binding, result);
  }
  // Only now, so that an error above changes no variable.
  for (const auto& update : assigned) {
    SEXP marker = update.first->argument->marker;
    in_r([&] {
      Rf_defineVar(field(marker, "name"), update.second, field(marker, "frame"));
      return R_NilValue;
    });
  }
  if (returned.size() <= 1) return returned.empty() ? R_NilValue : returned[0].second;
  SEXP list = keep(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(returned.size())));
  SEXP names = keep(Rf_allocVector(STRSXP, XLENGTH(list)));
  for (R_xlen_t i = 0; i < XLENGTH(list); ++i) {
    const auto& [binding, result] = returned[static_cast<size_t>(i)];
    SET_VECTOR_ELT(list, i, result);
    SET_STRING_ELT(names, i, Rf_mkChar(binding->parameter->name.c_str()));
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  return list;
}

}  // namespace anygpu
