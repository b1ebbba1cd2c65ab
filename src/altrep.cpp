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
  Array array;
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

SEXP host_copy(SEXP x) {
  if (!has_host_copy(x)) {
    Keep keep;
    keep(x);
    naming_misfits("gpu_array",
                   [&] { R_set_altrep_data2(x, download_vector(state_of(x).array, TYPEOF(x))); });
  }
  return R_altrep_data2(x);
}

void read_values(SEXP x, size_t first, const Values& values) {
  if (has_host_copy(x)) {
    const Values all = writable_values(R_altrep_data2(x));
    encode(all.part(first, values.count), values.layout(), values.data);
  } else {
    naming_misfits("gpu_array", [&] { state_of(x).array.read(first, values); });
  }
}

R_xlen_t length_method(SEXP x) { return state_of(x).length; }

void* pointer_method(SEXP x, Rboolean writable) {
  SEXP copy = has_host_copy(x) ? R_altrep_data2(x) : guard([&] { return host_copy(x); });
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
    const size_t allowed = free_small_reads + state.array.count() / numbers_per_small_read;
    if (is_small && ++state.small_reads > allowed) host_copy(x);
    Keep keep;
    read_values(keep(x), static_cast<size_t>(first) * per_item,
                {scalar, items, static_cast<size_t>(length) * per_item});
  });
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
    SEXP duplicate = keep(wrap_array(state_of(x).array, TYPEOF(x)));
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
    if (state.array.is_shared() || state.array.layout() != layout) {
      state.array = Array(state.array.context(), layout, values.count);
    }
    state.array.write(0, values, Rounding::forbidden);
  };
  try {
    write_as(state.array.layout());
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
  Keep keep;
  SEXP pointer = keep(R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(pointer, [](SEXP dead) {
    delete static_cast<State*>(R_ExternalPtrAddr(dead));
    R_ClearExternalPtr(dead);
  });
  const auto length = static_cast<R_xlen_t>(array.count() / numbers_per_item(type));
  R_SetExternalPtrAddr(pointer, new State{std::move(array), length});
  return R_new_altrep(class_for(type), pointer, R_NilValue);
}

DeviceVector::DeviceVector(SEXP x) {
  for (; has_numbers(x) && ALTREP(x) != 0; x = R_altrep_data1(x)) {
    if (R_altrep_inherits(x, class_for(TYPEOF(x))) == TRUE) {
      // In a forked child, or after its device is lost, the host's copy is an ordinary vector.
      if (!has_host_copy(x) || state_of(x).array.context()->is_usable()) vector_ = x;
      return;
    }
    if (!is_wrapper(x)) return;
    is_wrapped_ = true;
  }
}

const Array& DeviceVector::home() const { return state_of(vector_).array; }

const Array& DeviceVector::current() const {
  if (state_of(vector_).exposed) upload_again(vector_);
  return home();
}

bool DeviceVector::claim() const {
  if (is_wrapped_ || MAYBE_SHARED(vector_) || current().is_shared()) return false;
  R_set_altrep_data2(vector_, R_NilValue);
  state_of(vector_).small_reads = 0;
  return true;
}

void DeviceVector::read(size_t first, const Values& values) const {
  read_values(vector_, first, values);
}

}  // namespace anygpu
