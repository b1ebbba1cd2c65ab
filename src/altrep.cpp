// data1 of a device array points to its State. data2 is NULL, or the host's copy of the values.
#include "altrep.h"

#include <R_ext/Altrep.h>

#include <algorithm>
#include <array>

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
};

constexpr std::array<SEXPTYPE, 5> types = {LGLSXP, INTSXP, REALSXP, CPLXSXP, RAWSXP};
std::array<R_altrep_class_t, types.size()> classes;

R_altrep_class_t& class_for(SEXPTYPE type) {
  return classes.at(
      static_cast<size_t>(std::find(types.begin(), types.end(), type) - types.begin()));
}

State& state_of(SEXP x) { return *static_cast<State*>(R_ExternalPtrAddr(R_altrep_data1(x))); }

bool has_host_copy(SEXP x) { return R_altrep_data2(x) != R_NilValue; }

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

SEXP host_copy(SEXP x) {
  if (!has_host_copy(x)) {
    Keep keep;
    keep(x);
    naming_misfits("gpu_array",
                   [&] { R_set_altrep_data2(x, download_vector(array_of(x), TYPEOF(x))); });
  }
  return R_altrep_data2(x);
}

void read_values(SEXP x, size_t first, const Values& values) {
  if (has_host_copy(x)) {
    const Values all = writable_values(R_altrep_data2(x));
    encode(all.part(first, values.count), values.layout(), values.data);
  } else {
    naming_misfits("gpu_array", [&] { array_of(x).read(first, values); });
  }
}

R_xlen_t length_method(SEXP x) { return state_of(x).length; }

void* pointer_method(SEXP x, Rboolean writable) {
  SEXP copy = has_host_copy(x) ? R_altrep_data2(x) : guard([&] { return host_copy(x); });
  show_warnings(x);
  if (writable == TRUE) state_of(x).exposed = true;
  return const_cast<void*>(DATAPTR_RO(copy));
}

const void* pointer_or_null_method(SEXP x) {
  return has_host_copy(x) ? DATAPTR_RO(R_altrep_data2(x)) : nullptr;
}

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

// A duplicate shares the buffer: whoever writes to a shared buffer copies it first.
SEXP duplicate_method(SEXP x, Rboolean /*deep*/) {
  return guard([&] {
    Keep keep;
    SEXP duplicate = keep(wrap(state_of(x).values, TYPEOF(x), state_of(x).length));
    if (state_of(x).exposed) {
      const Layout own{storage_of(TYPEOF(x))};
      R_set_altrep_data2(duplicate, convert_vector(R_altrep_data2(x), own, TYPEOF(x)));
      state_of(duplicate).exposed = true;
    }
    return duplicate;
  });
}

// R's wrapper holds the vector in data1, and two integers in data2.
bool is_wrapper(SEXP x) {
  SEXP notes = R_altrep_data2(x);
  return TYPEOF(R_altrep_data1(x)) == TYPEOF(x) && TYPEOF(notes) == INTSXP && XLENGTH(notes) == 2;
}

// Sends the host's copy up. Values that R wrote may no longer fit a narrow type; then it widens.
void upload_again(SEXP x) {
  State& state = state_of(x);
  const Values values = writable_values(R_altrep_data2(x));
  const auto write_as = [&](Layout layout) {
    if (is_shared(state.values) || state.values->layout() != layout) {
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
      if (!has_host_copy(x) || state_of(x).values->context->is_usable()) vector_ = x;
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
  if (state_of(vector_).exposed) upload_again(vector_);
  return state_of(vector_).values;
}

const Array& DeviceVector::current() const {
  expression();
  return array_of(vector_);
}

bool DeviceVector::claim() const {
  if (is_wrapped_ || MAYBE_SHARED(vector_)) return false;
  current();
  if (is_shared(expression())) return false;
  R_set_altrep_data2(vector_, R_NilValue);
  state_of(vector_).small_reads = 0;
  return true;
}

void DeviceVector::read(size_t first, const Values& values) const {
  read_values(vector_, first, values);
}

}  // namespace anygpu
