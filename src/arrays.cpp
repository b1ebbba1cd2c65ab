#include "arrays.h"

#include <optional>
#include <vector>

#include "altrep.h"
#include "kernel/lexer.h"
#include "session.h"
#include "vectors.h"

namespace anygpu {
namespace {

constexpr std::string_view gpu_class = "gpu_array";
constexpr std::string_view implicit_classes =
    "matrix array logical integer double numeric complex raw";

void set_classes(SEXP x, const std::vector<SEXP>& names) {
  Keep keep;
  SEXP classes = keep(Rf_allocVector(STRSXP, static_cast<R_xlen_t>(names.size())));
  for (size_t i = 0; i < names.size(); ++i)
    SET_STRING_ELT(classes, static_cast<R_xlen_t>(i), names[i]);
  Rf_setAttrib(x, R_ClassSymbol, names.empty() ? R_NilValue : classes);
}

// The class of a device array, as .class2() would have it. The few that exist are made once.
SEXP class_for(SEXPTYPE type, int dimensions) {
  static std::map<std::pair<SEXPTYPE, int>, SEXP> made;
  SEXP& classes = made[{type, std::min(dimensions, 3)}];
  if (classes == nullptr) {
    Rcpp::CharacterVector names = {std::string(gpu_class)};
    if (dimensions == 2) names.push_back("matrix");
    if (dimensions > 0) names.push_back("array");
    names.push_back(Rf_type2char(type));
    if (type == INTSXP || type == REALSXP) names.push_back("numeric");
    R_PreserveObject(classes = names);
    MARK_NOT_MUTABLE(classes);
  }
  return classes;
}

// Applies `move` to each vector in `x`, at any depth of lists.
template <class Move>
SEXP walk(SEXP x, Move move) {
  if (TYPEOF(x) != VECSXP) return has_numbers(x) ? move(x) : x;
  in_r([] {
    R_CheckStack();
    return R_NilValue;
  });
  Keep keep;
  SEXP result = x;
  for (R_xlen_t i = 0; i < XLENGTH(x); ++i) {
    SEXP item = walk(VECTOR_ELT(x, i), move);
    if (item == VECTOR_ELT(x, i)) continue;
    if (result == x) {
      keep(item);
      result = keep(Rf_shallow_duplicate(x));
    }
    SET_VECTOR_ELT(result, i, item);
  }
  return result;
}

// Whether `plain` has the attributes that as_host() would give `x`.
bool is_dressed_like(SEXP plain, SEXP x) {
  constexpr int bit_for_bit_and_in_order = 1 | 2 | 4 | 16;
  Keep keep;
  const auto attributes_of = [&](SEXP vector) {
    SEXP empty = keep(new_vector(RAWSXP, 0));
    copy_attributes(empty, vector);
    return empty;
  };
  return R_compute_identical(attributes_of(plain), attributes_of(x), bit_for_bit_and_in_order) ==
         TRUE;
}

bool keeps_twin(const DeviceVector& on_device) {
  return on_device && defers_to_r(*on_device.context());
}

SEXP vector_to_host(SEXP x) {
  const DeviceVector on_device(x);
  if (keeps_twin(on_device) && on_device.twin() != R_NilValue &&
      is_dressed_like(on_device.twin(), x)) {
    return on_device.twin();
  }
  if (!on_device && Rf_inherits(x, gpu_class.data()) == FALSE) return x;
  Keep keep;
  SEXP plain = keep(on_device ? on_device.copy_to_host()
                              : convert_vector(x, {storage_of(TYPEOF(x))}, TYPEOF(x)));
  copy_attributes(plain, x);
  if (keeps_twin(on_device)) on_device.set_twin(plain);
  return plain;
}

SEXPTYPE r_type_as(SEXP x, const Element& element) {
  const SEXPTYPE type = TYPEOF(x);
  if (count_of(x) % element.lanes != 0) {
    fail(Fault::argument, "`x` has ", count_of(x), " numbers, but its `type` takes ", element.lanes,
         " to an element.");
  }
  if (type == CPLXSXP && (!facts(element.scalar).is_floating || element.lanes > 2)) {
    fail(Fault::argument, "`type` must be \"double2\" or \"float2\" for complex values.");
  }
  return type == CPLXSXP || element.scalar == storage_of(type) ? type : r_type_of(element.scalar);
}

SEXP vector_to_device(SEXP x, const std::shared_ptr<Context>& context,
                      const std::optional<Element>& asked) {
  const DeviceVector on_device(x);
  if (on_device) on_device.context()->check_usable();
  const Layout own = on_device ? on_device.current().layout() : Layout{storage_of(TYPEOF(x))};
  const bool converts = asked.has_value();
  const Layout layout = converts ? asked->layout() : own;
  const SEXPTYPE type = converts ? r_type_as(x, *asked) : TYPEOF(x);
  const bool is_there = on_device ? on_device.context() == context : !context;
  if (is_there && layout == own) return x;
  Keep keep;
  SEXP result = nullptr;
  if (!context) {
    result = convert_vector(x, layout, type);
  } else {
    result = wrap_array(
        is_there ? on_device.current().converted(layout) : upload_vector(x, context, layout), type);
  }
  copy_attributes(keep(result), x);
  if (context) mark_as_gpu(result);
  const bool is_twin = ALTREP(x) == 0 && layout == own && Rf_inherits(x, gpu_class.data()) == FALSE;
  if (is_twin && keeps_twin(DeviceVector(result))) DeviceVector(result).set_twin(x);
  return result;
}

}  // namespace

void copy_attributes(SEXP to, SEXP from) {
  SHALLOW_DUPLICATE_ATTRIB(to, from);
  if (Rf_inherits(from, gpu_class.data()) == FALSE) return;
  SEXP classes = Rf_getAttrib(from, R_ClassSymbol);
  std::vector<SEXP> kept;
  bool is_ours = false;
  for (R_xlen_t i = 0; i < XLENGTH(classes); ++i) {
    const std::string_view name = CHAR(STRING_ELT(classes, i));
    is_ours = name == gpu_class || (is_ours && one_of(name, implicit_classes));
    if (!is_ours) kept.push_back(STRING_ELT(classes, i));
  }
  set_classes(to, kept);
}

void mark_as_gpu(SEXP x) {
  if (Rf_isObject(x) == FALSE) set_gpu_class(x);
}

void set_gpu_class(SEXP x) {
  Rf_setAttrib(x, R_ClassSymbol, class_for(TYPEOF(x), Rf_length(Rf_getAttrib(x, R_DimSymbol))));
}

bool is_bare(SEXP x) {
  if (Rf_isObject(x) == FALSE) return true;
  SEXP classes = Rf_getAttrib(x, R_ClassSymbol);
  const R_xlen_t last = XLENGTH(classes) - 1;
  return CHAR(STRING_ELT(classes, 0)) == gpu_class &&
         (last == 0 || one_of(CHAR(STRING_ELT(classes, last)), implicit_classes));
}

SEXP report_bare(SEXP x) { return Rf_ScalarLogical(is_bare(x) ? TRUE : FALSE); }

SEXP compute_array(SEXP x) {
  walk(x, [](SEXP vector) {
    const DeviceVector on_device(vector);
    if (on_device && !driver_is_parents()) on_device.compute();
    return vector;
  });
  return R_NilValue;
}

SEXP as_gpu(SEXP x, SEXP type) {
  std::optional<Element> asked;
  if (type != R_NilValue) {
    if (TYPEOF(type) == STRSXP && XLENGTH(type) == 1) asked = builtin_element(utf8(type));
    if (!asked) {
      fail(Fault::argument, "`type` must be the name of an OpenCL type, such as \"float\", ",
           "\"double\", \"int\", \"uchar\" or \"float4\".");
    }
  }
  if (TYPEOF(x) != VECSXP && !(asked ? means_its_numbers(x) : has_numbers(x))) {
    fail(Fault::argument, "`x` must hold numbers, logicals or raw bytes, not ", describe_kind(x),
         ".");
  }
  const auto context = selected_context();
  return naming_misfits("x", [&] {
    return walk(x, [&](SEXP vector) {
      // In a list, `type` is meant for the plain numbers: not for a factor, or the seconds of a
      // time.
      const bool is_plain =
          Rf_isObject(vector) == FALSE || Rf_inherits(vector, gpu_class.data()) == TRUE;
      return vector_to_device(vector, context, vector == x || is_plain ? asked : std::nullopt);
    });
  });
}

SEXP as_host(SEXP x) {
  Keep keep;
  SEXP plain = keep(walk(x, vector_to_host));
  if (Rf_isVector(plain) == FALSE || Rf_inherits(plain, gpu_class.data()) == FALSE) return plain;
  // R keeps the class even when it turns the numbers into text or a list.
  SEXP stripped = keep(in_r([&] { return Rf_shallow_duplicate(plain); }));
  copy_attributes(stripped, plain);
  return stripped;
}

SEXP for_r(SEXP x) { return keeps_twin(DeviceVector(x)) && is_bare(x) ? vector_to_host(x) : x; }

SEXP renew_class(SEXP x) {
  if (!DeviceVector(x)) return as_host(x);
  Keep keep;
  SEXP renewed = keep(in_r([&] { return Rf_shallow_duplicate(x); }));
  copy_attributes(renewed, x);
  mark_as_gpu(renewed);
  return renewed;
}

SEXP locate_array(SEXP x) {
  const DeviceVector on_device(x);
  if (!on_device) return R_NilValue;
  const Layout layout = on_device.layout();
  const char* lanes = layout.padded ? "3" : TYPEOF(x) == CPLXSXP ? "2" : "";
  return Rcpp::List::create(Rcpp::Named("device") = on_device.context()->device().name,
                            Rcpp::Named("type") = concat(facts(layout.scalar).name, lanes));
}

SEXP peek_array(SEXP x, SEXP starts, SEXP length) {
  const size_t per_item = numbers_per_item(TYPEOF(x));
  const size_t run = static_cast<size_t>(Rf_asInteger(length)) * per_item;
  const auto runs = static_cast<size_t>(XLENGTH(starts));
  Keep keep;
  SEXP result = keep(new_vector(TYPEOF(x), run * runs));
  for (size_t i = 0; i < runs; ++i) {
    DeviceVector(x).read(static_cast<size_t>(REAL(starts)[i]) * per_item,
                         writable_values(result).part(i * run, run));
  }
  return result;
}

}  // namespace anygpu
