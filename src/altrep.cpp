// data1 of a device array points to its State. data2 is NULL, or a pair of which either may be
// NULL: the host's copy of the values, and the twin. R gets pointers only into the first, as the
// twin is shared.
#include "altrep.h"

#include <R_ext/Altrep.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "session.h"
#include "vectors.h"

namespace anygpu {
namespace {

// One small read takes as long as a download of this many numbers. Once small reads have cost what
// the whole download would, the whole comes down.
constexpr size_t numbers_per_small_read = size_t{1} << 15;
constexpr size_t free_small_reads = 16;

struct State {
  Expression values;
  R_xlen_t length;
  bool exposed = false;  // R has had a writable pointer, so the host's copy is the truth
  size_t small_reads = 0;
  const void* items = nullptr;  // of the host's copy, for code that reads them one by one
};

constexpr std::array<SEXPTYPE, 5> types = {LGLSXP, INTSXP, REALSXP, CPLXSXP, RAWSXP};
std::array<R_altrep_class_t, types.size()> classes;

R_altrep_class_t& class_for(SEXPTYPE type) {
  return classes.at(
      static_cast<size_t>(std::find(types.begin(), types.end(), type) - types.begin()));
}

State& state_of(SEXP x) { return *static_cast<State*>(R_ExternalPtrAddr(R_altrep_data1(x))); }

// Both parts of NULL are NULL.
SEXP copy_of(SEXP x) { return CAR(R_altrep_data2(x)); }
SEXP twin_of(SEXP x) { return CDR(R_altrep_data2(x)); }

void keep_on_host(SEXP x, SEXP copy, SEXP twin) {
  R_set_altrep_data2(x, Rf_cons(copy, twin));
  state_of(x).items = copy == R_NilValue ? nullptr : DATAPTR_RO(copy);
}

bool has_host_copy(SEXP x) { return state_of(x).items != nullptr; }

// Read or used by other code than ours, which is when its warnings are due.
const Array& array_of(SEXP x) {
  const Expression& values = state_of(x).values;
  const Array& array = computed(values);
  values->alarms.sound();
  return array;
}

Expression as_expression(Array array, SEXPTYPE type) {
  const auto is = [&](Scalar scalar, SEXPTYPE wanted) {
    return array.layout() == Layout{scalar} && type == wanted;
  };
  const Kind kind = is(Scalar::i32, LGLSXP)    ? Kind::logical
                    : is(Scalar::i32, INTSXP)  ? Kind::integer
                    : is(Scalar::f32, REALSXP) ? Kind::single
                    : is(Scalar::f64, REALSXP) ? Kind::real
                    : is(Scalar::f64, CPLXSXP) ? Kind::complex
                                               : Kind::other;
  return stored(std::move(array), kind);
}

SEXP wrap(Expression values, SEXPTYPE type, R_xlen_t length) {
  Keep keep;
  SEXP pointer = keep(R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(pointer, [](SEXP dead) {
    delete static_cast<State*>(R_ExternalPtrAddr(dead));
    R_ClearExternalPtr(dead);
  });
  R_SetExternalPtrAddr(pointer, new State{std::move(values), length});
  return R_new_altrep(class_for(type), pointer, R_NilValue);
}

// Whether another vector, or an expression that is yet to be computed, can see the buffer.
bool is_shared(const Expression& values) {
  return values.use_count() > 1 || values->array.is_shared();
}

// The host's copy, or else the twin, or else NULL.
SEXP values_on_host(SEXP x) { return has_host_copy(x) ? copy_of(x) : twin_of(x); }

// A new vector of its values, with no attributes.
SEXP fetch(SEXP x) {
  if (SEXP known = values_on_host(x); known != R_NilValue) {
    return convert_vector(known, {storage_of(TYPEOF(x))}, TYPEOF(x));
  }
  // To compute and then copy would take longer than R takes over simple arithmetic.
  const Expression& values = state_of(x).values;
  if (values->operation != nullptr && defers_to_r(*values->context) &&
      values->layout() == Layout{storage_of(TYPEOF(x))}) {
    Keep keep;
    SEXP result = keep(new_vector(TYPEOF(x), count_of(x)));
    compute_into(values, writable_values(result));
    return result;
  }
  return naming_misfits("gpu_array", [&] { return download_vector(array_of(x), TYPEOF(x)); });
}

SEXP host_copy(SEXP x) {
  if (!has_host_copy(x)) {
    Keep keep;
    SEXP copy = fetch(keep(x));
    keep_on_host(x, copy, twin_of(x));
  }
  return copy_of(x);
}

void read_values(SEXP x, size_t first, const Values& values) {
  if (SEXP known = values_on_host(x); known != R_NilValue) {
    const Values all = writable_values(known);
    encode(all.part(first, values.count), values.layout(), values.data);
  } else {
    naming_misfits("gpu_array", [&] { array_of(x).read(first, values); });
  }
}

R_xlen_t length_method(SEXP x) { return state_of(x).length; }

void* pointer_method(SEXP x, Rboolean writable) {
  if (!has_host_copy(x)) guard([&] { return host_copy(x); });
  show_warnings(x);
  if (writable == TRUE) state_of(x).exposed = true;
  return const_cast<void*>(state_of(x).items);
}

const void* pointer_or_null_method(SEXP x) { return state_of(x).items; }

template <class Item>
R_xlen_t region_method(SEXP x, R_xlen_t first, R_xlen_t most, Item* items) {
  const R_xlen_t length = std::clamp<R_xlen_t>(length_method(x) - first, 0, most);
  const Scalar scalar = storage_of(TYPEOF(x));
  const size_t per_item = numbers_per_item(TYPEOF(x));
  guard([&] {
    State& state = state_of(x);
    const bool is_small = static_cast<size_t>(length) < numbers_per_small_read;
    const size_t allowed = free_small_reads + count_of(x) / numbers_per_small_read;
    if (is_small && ++state.small_reads > allowed) host_copy(x);
    Keep keep;
    read_values(keep(x), static_cast<size_t>(first) * per_item,
                {scalar, items, static_cast<size_t>(length) * per_item});
  });
  show_warnings(x);
  return length;
}

template <class Item>
Item item_method(SEXP x, R_xlen_t i) {
  if (const void* items = pointer_or_null_method(x)) return static_cast<const Item*>(items)[i];
  Item item{};
  region_method(x, i, 1, &item);
  return item;
}

// Otherwise R would ask for the values one by one.
SEXP coerce_method(SEXP x, int type) {
  if (type == TYPEOF(x) || (type != LGLSXP && type != INTSXP && type != REALSXP)) return nullptr;
  if (values_on_host(x) == R_NilValue) pointer_method(x, FALSE);
  SEXP result = PROTECT(Rf_coerceVector(PROTECT(values_on_host(x)), static_cast<SEXPTYPE>(type)));
  SHALLOW_DUPLICATE_ATTRIB(result, x);
  UNPROTECT(2);
  return result;
}

// A duplicate shares the buffer: whoever writes to a shared buffer copies it first.
SEXP duplicate_method(SEXP x, Rboolean /*deep*/) {
  return guard([&] {
    Keep keep;
    SEXP duplicate = keep(wrap(state_of(x).values, TYPEOF(x), state_of(x).length));
    state_of(duplicate).exposed = state_of(x).exposed;
    SEXP copy = state_of(x).exposed ? fetch(x) : R_NilValue;
    keep_on_host(duplicate, copy, twin_of(x));
    return duplicate;
  });
}

// R's wrapper holds the vector in data1, and two integers in data2.
bool is_wrapper(SEXP x) {
  SEXP notes = R_altrep_data2(x);
  return TYPEOF(R_altrep_data1(x)) == TYPEOF(x) && TYPEOF(notes) == INTSXP && XLENGTH(notes) == 2;
}

// Most code that takes a writable pointer only reads, which a twin can show.
bool may_have_changed(SEXP x) {
  State& state = state_of(x);
  if (state.exposed && twin_of(x) != R_NilValue) {
    const Values now = writable_values(copy_of(x));
    state.exposed =
        std::memcmp(now.data, DATAPTR_RO(twin_of(x)), now.layout().bytes(now.count)) != 0;
    if (state.exposed) keep_on_host(x, copy_of(x), R_NilValue);
  }
  return state.exposed;
}

// Sends the host's copy up. Values that R wrote may no longer fit a narrow type; then it widens.
void upload_again(SEXP x) {
  State& state = state_of(x);
  const Values values = writable_values(copy_of(x));
  const auto write_as = [&](Layout layout) {
    if (!state.values->array || is_shared(state.values) || state.values->layout() != layout) {
      state.values = as_expression({state.values->context, layout, values.count}, TYPEOF(x));
    }
    state.values->array.write(0, values, Rounding::forbidden);
  };
  try {
    write_as(state.values->layout());
  } catch (const Misfit&) {
    write_as(values.layout());
  }
  state.exposed = false;
}

}  // namespace

void register_altrep_classes() {
  // R would take the methods from every live array when it unloads the library that it is told of.
  DllInfo* const dll = nullptr;
  class_for(LGLSXP) = R_make_altlogical_class("gpu_logical", "anygpu", dll);
  R_set_altlogical_Elt_method(class_for(LGLSXP), item_method<int>);
  R_set_altlogical_Get_region_method(class_for(LGLSXP), region_method<int>);
  class_for(INTSXP) = R_make_altinteger_class("gpu_integer", "anygpu", dll);
  R_set_altinteger_Elt_method(class_for(INTSXP), item_method<int>);
  R_set_altinteger_Get_region_method(class_for(INTSXP), region_method<int>);
  class_for(REALSXP) = R_make_altreal_class("gpu_double", "anygpu", dll);
  R_set_altreal_Elt_method(class_for(REALSXP), item_method<double>);
  R_set_altreal_Get_region_method(class_for(REALSXP), region_method<double>);
  class_for(CPLXSXP) = R_make_altcomplex_class("gpu_complex", "anygpu", dll);
  R_set_altcomplex_Elt_method(class_for(CPLXSXP), item_method<Rcomplex>);
  R_set_altcomplex_Get_region_method(class_for(CPLXSXP), region_method<Rcomplex>);
  class_for(RAWSXP) = R_make_altraw_class("gpu_raw", "anygpu", dll);
  R_set_altraw_Elt_method(class_for(RAWSXP), item_method<Rbyte>);
  R_set_altraw_Get_region_method(class_for(RAWSXP), region_method<Rbyte>);
  // With no method for serializing, R saves the values in its own format.
  for (const R_altrep_class_t& each : classes) {
    R_set_altrep_Length_method(each, length_method);
    R_set_altrep_Coerce_method(each, coerce_method);
    R_set_altrep_Duplicate_method(each, duplicate_method);
    R_set_altvec_Dataptr_method(each, pointer_method);
    R_set_altvec_Dataptr_or_null_method(each, pointer_or_null_method);
  }
}

SEXP wrap_array(Array array, SEXPTYPE type) {
  const auto length = static_cast<R_xlen_t>(array.count() / numbers_per_item(type));
  return wrap(as_expression(std::move(array), type), type, length);
}

SEXP wrap_expression(Expression values, std::initializer_list<SEXP> spent) {
  constexpr std::array<SEXPTYPE, 6> r_types = {LGLSXP, INTSXP, REALSXP, REALSXP, CPLXSXP, REALSXP};
  const Kind type = values->type;
  const size_t length = values->length;
  // R does not collect garbage while it asks for a vector's data, which may be when this is
  // computed.
  if (!values->array && type != Kind::index) {
    values->context->pool().make_room(length * facts(type).bytes());
  }
  const SEXPTYPE r_type = r_types.at(static_cast<size_t>(type));
  const auto r_length = static_cast<R_xlen_t>(length);
  // A finalizer is the largest cost of a small operation.
  for (SEXP x : spent) {
    if (ALTREP(x) == 0 || MAYBE_SHARED(x) || R_altrep_inherits(x, class_for(r_type)) == FALSE ||
        state_of(x).length != r_length) {
      continue;
    }
    state_of(x) = State{std::move(values), r_length};
    return R_new_altrep(class_for(r_type), R_altrep_data1(x), R_NilValue);
  }
  return wrap(std::move(values), r_type, r_length);
}

DeviceVector::DeviceVector(SEXP x) {
  for (; has_numbers(x) && ALTREP(x) != 0; x = R_altrep_data1(x)) {
    if (R_altrep_inherits(x, class_for(TYPEOF(x))) == TRUE) {
      // In a forked child, or after its device is lost, the host's copy is an ordinary vector.
      if (values_on_host(x) == R_NilValue || state_of(x).values->context->is_usable()) vector_ = x;
      return;
    }
    if (!is_wrapper(x)) return;
    is_wrapped_ = true;
  }
}

const std::shared_ptr<Context>& DeviceVector::context() const {
  return state_of(vector_).values->context;
}

Layout DeviceVector::layout() const { return state_of(vector_).values->layout(); }

Kind DeviceVector::type() const { return state_of(vector_).values->type; }

void DeviceVector::compute() const { computed(state_of(vector_).values); }

const Expression& DeviceVector::expression() const {
  if (may_have_changed(vector_)) upload_again(vector_);
  return state_of(vector_).values;
}

const Array& DeviceVector::current() const {
  const Expression& values = expression();
  const Array& array = array_of(vector_);
  // Other code may now hold the buffer, so no assignment may take it over.
  values->journal.reset();
  return array;
}

bool DeviceVector::claim() const {
  if (is_wrapped_ || MAYBE_SHARED(vector_)) return false;
  current();
  if (is_shared(expression())) return false;
  keep_on_host(vector_, R_NilValue, R_NilValue);
  state_of(vector_).small_reads = 0;
  return true;
}

void DeviceVector::read(size_t first, const Values& values) const {
  read_values(vector_, first, values);
}

SEXP DeviceVector::copy_to_host() const { return fetch(vector_); }

bool DeviceVector::is_ahead_on_host() const {
  if (may_have_changed(vector_)) return true;
  return state_of(vector_).values->operation != nullptr && values_on_host(vector_) != R_NilValue;
}

SEXP DeviceVector::twin() const {
  return may_have_changed(vector_) ? R_NilValue : twin_of(vector_);
}

void DeviceVector::set_twin(SEXP plain) const {
  // A twin vouches for the device's values too.
  expression();
  MARK_NOT_MUTABLE(plain);
  keep_on_host(vector_, copy_of(vector_), plain);
}

}  // namespace anygpu
