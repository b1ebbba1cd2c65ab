// The C API's arrays: making, reading and lending them.
#include <cstring>

#include "altrep.h"
#include "arrays.h"
#include "c_api.h"
#include "opencl/transfer.h"
#include "session.h"
#include "vectors.h"

namespace anygpu::c_api {
namespace {

constexpr const char* array_class = "anygpu_c_array";

SEXP held_value(anygpu_array array) {
  check_array(array);
  return Rf_eval(array_variable(), array);
}

Element element_named(const char* type) {
  const auto element = builtin_element(type == nullptr ? "" : type);
  if (!element) fail(Fault::argument, "`type` must name an OpenCL type, such as \"float\".");
  return *element;
}

size_t numbers_in(const Element& element, size_t length) {
  if (length > static_cast<size_t>(R_XLEN_T_MAX) / element.lanes) {
    fail(Fault::memory, "Can't allocate ", length, " elements: no R vector is that long.");
  }
  return length * element.lanes;
}

// Null for the host.
std::shared_ptr<Context> context_for(anygpu_array array) {
  if (array == nullptr) return selected_context();
  const DeviceVector on_device(value_of(array));
  return on_device ? on_device.context() : nullptr;
}

std::shared_ptr<Context> lent_context(anygpu_array array) {
  auto context = context_for(array);
  if (!context) {
    fail(Fault::device, array == nullptr ? "The host is selected" : "This array is on the host",
         ", which has no OpenCL objects to borrow.");
  }
  context->check_usable();
  context->lend();
  return context;
}

}  // namespace

SEXP array_variable() {
  static SEXP symbol = Rf_install("array");
  return symbol;
}

bool is_array(SEXP x) {
  return x != nullptr && TYPEOF(x) == ENVSXP && Rf_inherits(x, array_class) == TRUE;
}

void check_array(anygpu_array array) {
  if (!is_array(array)) fail(Fault::argument, "An anygpu_array must come from array_new().");
}

SEXP value_of(anygpu_array array) {
  SEXP value = held_value(array);
  if (value == R_NilValue) fail(Fault::argument, "This anygpu_array holds no values yet.");
  return value;
}

void set_value(anygpu_array array, SEXP value) { Rf_defineVar(array_variable(), value, array); }

void array_new(anygpu_array* array) {
  Keep keep;
  SEXP home = keep(in_r([] { return R_NewEnv(R_EmptyEnv, FALSE, 0); }));
  set_value(home, R_NilValue);
  Rf_setAttrib(home, R_ClassSymbol, keep(Rf_mkString(array_class)));
  *array = home;
}

void array_from_r(anygpu_array array, SEXP x, const char* type) {
  check_array(array);
  if (!has_numbers(x)) {
    fail(Fault::argument, "An array holds numbers, logicals or raw bytes, not ", describe_kind(x),
         ".");
  }
  // R does not count the caller's own pointer, so an update would take the value for unshared.
  if (NO_REFERENCES(x)) MARK_NOT_MUTABLE(x);
  Keep keep;
  set_value(array, keep(as_gpu(x, keep(optional_string(type)))));
}

void array_from_memory(anygpu_array array, const char* type, const void* data, size_t length) {
  check_array(array);
  const Element element = element_named(type);
  const size_t count = numbers_in(element, length);
  const SEXPTYPE r_type = r_type_of(element.scalar);
  Keep keep;
  SEXP value = nullptr;
  if (const auto context = selected_context()) {
    Array made(context, element.layout(), count);
    if (data == nullptr) {
      const uint8_t zero = 0;
      made.buffer().fill(&zero, 1);
    } else {
      upload(made.buffer(), 0, made.buffer().bytes(), [&](void* staged, size_t at, size_t bytes) {
        std::memcpy(staged, static_cast<const char*>(data) + at, bytes);
      });
    }
    value = keep(wrap_array(std::move(made), r_type));
    mark_as_gpu(value);
  } else if (data == nullptr) {
    value = keep(new_vector(r_type, count));
    const Values values = writable_values(value);
    if (count > 0) std::memset(values.data, 0, values.layout().bytes(count));
  } else {
    value = keep(naming_misfits(
        "data", [&] { return decode_vector(data, element.layout(), count, r_type); }));
  }
  set_value(array, value);
}

void array_to_r(anygpu_array array, int to_host, SEXP* x) {
  SEXP value = value_of(array);
  SEXP result = to_host != 0 ? as_host(value) : value;
  // As in array_from_r(), the caller's pointer is not counted.
  if (result == value) MARK_NOT_MUTABLE(value);
  *x = result;
}

void array_to_memory(anygpu_array array, const char* type, void* data, size_t length) {
  const Element element = element_named(type);
  SEXP value = value_of(array);
  if (numbers_in(element, length) != count_of(value)) {
    fail(Fault::argument, "Can't read an array of ", count_of(value), " numbers as ", length,
         " of `", type, "`.");
  }
  const DeviceVector on_device(value);
  if (on_device && on_device.current().layout() == element.layout()) {
    // Not through R's types, so that 64-bit integers stay whole.
    const Buffer& buffer = on_device.current().buffer();
    download(buffer, 0, buffer.bytes(), [&](void* staged, size_t at, size_t bytes) {
      std::memcpy(static_cast<char*>(data) + at, staged, bytes);
    });
  } else if (length > 0) {
    naming_misfits("array", [&] { encode_vector(value, element.layout(), data); });
  }
}

void array_count(anygpu_array array, size_t* count) {
  SEXP value = held_value(array);
  *count = value == R_NilValue ? 0 : count_of(value);
}

void array_assign(anygpu_array to, anygpu_array from) {
  check_array(to);
  set_value(to, held_value(from));
}

void array_clear(anygpu_array array) {
  if (is_array(array)) set_value(array, R_NilValue);
}

void device_id(anygpu_array array, int* id) {
  const auto context = context_for(array);
  *id = context ? context->device().id : 0;
}

void borrow_opencl(anygpu_array array, anygpu_opencl* opencl) {
  const auto context = lent_context(array);
  *opencl = {context->handle(), context->device().handle, context->queue()};
}

void borrow_buffer(anygpu_array array, const char* type, int for_writing, anygpu_buffer* buffer) {
  const Layout wanted = element_named(type).layout();
  SEXP value = value_of(array);
  lent_context(array);
  const DeviceVector on_device(value);
  if (const Layout own = on_device.current().layout(); own != wanted) {
    fail(Fault::argument, "Can't borrow an array of `", facts(own.scalar).name,
         own.padded ? "3" : "", "` as `", type, "`.");
  }
  if (for_writing != 0 && !on_device.claim()) {
    Keep keep;
    SEXP copy = keep(wrap_array(on_device.current().copy(), TYPEOF(value)));
    SHALLOW_DUPLICATE_ATTRIB(copy, value);
    set_value(array, copy);
  }
  *buffer = DeviceVector(value_of(array)).current().buffer().memory();
}

}  // namespace anygpu::c_api
