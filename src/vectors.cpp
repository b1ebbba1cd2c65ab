#include "vectors.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "system/embedder.h"
#include "system/machine.h"
#include "system/threads.h"

namespace anygpu {
namespace {

// Calls work(first, length) for parts of `count` numbers, on several threads if they are many.
template <class Work>
void in_parts(size_t count, Work work) {
  constexpr size_t part = slab_count / 8;
  if (count < 2 * part) return work(0, count);
  std::atomic<size_t> next{0};
  const size_t threads = std::min(count / part, static_cast<size_t>(embedder()->threads()));
  run_on_threads(static_cast<int>(threads), [&](int thread, const std::atomic<bool>& stop) {
    for (size_t first = 0; !stop && (first = next.fetch_add(part)) < count;) {
      if (thread == 0) embedder()->check_interrupt();
      work(first, std::min(part, count - first));
    }
  });
}

void get_region(SEXP x, size_t first, const Values& values) {
  const size_t per_item = numbers_per_item(TYPEOF(x));
  const auto from = static_cast<R_xlen_t>(first / per_item);
  const auto items = static_cast<R_xlen_t>(values.count / per_item);
  in_r([&] {
    switch (TYPEOF(x)) {
      case LGLSXP:
        LOGICAL_GET_REGION(x, from, items, static_cast<int*>(values.data));
        break;
      case INTSXP:
        INTEGER_GET_REGION(x, from, items, static_cast<int*>(values.data));
        break;
      case REALSXP:
        REAL_GET_REGION(x, from, items, static_cast<double*>(values.data));
        break;
      case CPLXSXP:
        COMPLEX_GET_REGION(x, from, items, static_cast<Rcomplex*>(values.data));
        break;
      default:
        RAW_GET_REGION(x, from, items, static_cast<Rbyte*>(values.data));
    }
    return R_NilValue;
  });
}

}  // namespace

bool has_numbers(SEXP x) {
  const int type = TYPEOF(x);
  return type == LGLSXP || type == INTSXP || type == REALSXP || type == CPLXSXP || type == RAWSXP;
}

bool means_its_numbers(SEXP x) {
  if (TYPEOF(x) == INTSXP) return Rf_inherits(x, "factor") == FALSE;
  return TYPEOF(x) == REALSXP ? Rf_inherits(x, "integer64") == FALSE : has_numbers(x);
}

std::string describe_kind(SEXP x) {
  if (x == R_NilValue) return "NULL";
  if (TYPEOF(x) == STRSXP) return "text";
  if (Rf_inherits(x, "factor") == TRUE) return "a factor";
  if (Rf_inherits(x, "integer64") == TRUE) return "an integer64 vector";
  if (Rf_inherits(x, "data.frame") == TRUE) return "a data frame";
  if (TYPEOF(x) == VECSXP) return "a list";
  if (Rf_isFunction(x) == TRUE) return "a function";
  if (has_numbers(x)) return concat(Rf_type2char(TYPEOF(x)), " values");
  return concat("an object of type ", Rf_type2char(TYPEOF(x)));
}

Scalar storage_of(SEXPTYPE type) {
  if (type == RAWSXP) return Scalar::u8;
  return type == LGLSXP || type == INTSXP ? Scalar::i32 : Scalar::f64;
}

SEXPTYPE r_type_of(Scalar scalar) {
  const Scalar storage = r_storage(scalar);
  if (storage == Scalar::u8) return RAWSXP;
  return storage == Scalar::i32 ? INTSXP : REALSXP;
}

size_t count_of(SEXP x) { return static_cast<size_t>(XLENGTH(x)) * numbers_per_item(TYPEOF(x)); }

SEXP new_vector(SEXPTYPE type, size_t count) {
  const size_t bytes = Layout{storage_of(type)}.bytes(count);
  if (bytes > physical_memory()) {
    fail(Fault::memory, "Can't allocate ", describe_bytes(static_cast<double>(bytes)),
         " on the host, which has ", describe_bytes(static_cast<double>(physical_memory())), ".");
  }
  SEXP x = in_r(
      [&] { return Rf_allocVector(type, static_cast<R_xlen_t>(count / numbers_per_item(type))); });
  prepare_to_fill(writable_values(x).data, bytes);
  return x;
}

Values writable_values(SEXP x) {
  // R's accessors for one type each give this same pointer for a vector that is not ALTREP.
  return {storage_of(TYPEOF(x)), const_cast<void*>(DATAPTR_RO(x)), count_of(x)};
}

void each_slab(SEXP x, const std::function<void(size_t, const Values&)>& visit) {
  const Values whole{storage_of(TYPEOF(x)), const_cast<void*>(DATAPTR_OR_NULL(x)), count_of(x)};
  if (whole.data != nullptr) return visit(0, whole);
  std::vector<double> room(std::min(whole.count, slab_count));
  for (size_t first = 0; first < whole.count; first += slab_count) {
    const Values slab{whole.scalar, room.data(), std::min(slab_count, whole.count - first)};
    get_region(x, first, slab);
    visit(first, slab);
  }
}

Array upload_vector(SEXP x, const std::shared_ptr<Context>& context, Layout layout) {
  Array array(context, layout, count_of(x));
  each_slab(x, [&](size_t first, const Values& values) { array.write(first, values); });
  return array;
}

SEXP download_vector(const Array& array, SEXPTYPE type) {
  Keep keep;
  SEXP x = keep(new_vector(type, array.count()));
  array.read(0, writable_values(x));
  return x;
}

void encode_vector(SEXP x, Layout layout, void* encoded) {
  each_slab(x, [&](size_t slab, const Values& values) {
    in_parts(values.count, [&](size_t first, size_t length) {
      encode(values.part(first, length), layout,
             static_cast<char*>(encoded) + layout.bytes(slab + first));
    });
  });
}

SEXP decode_vector(const void* encoded, Layout layout, size_t count, SEXPTYPE type) {
  Keep keep;
  SEXP x = keep(new_vector(type, count));
  const Values values = writable_values(x);
  in_parts(count, [&](size_t first, size_t length) {
    decode(static_cast<const char*>(encoded) + layout.bytes(first), layout,
           values.part(first, length));
  });
  return x;
}

void fill_encoded(SEXP one, Layout layout, void* encoded, size_t count) {
  const size_t size = facts(layout.scalar).bytes;
  uint64_t pattern = 0;
  encode_vector(one, {layout.scalar}, &pattern);
  in_parts(count, [&](size_t first, size_t length) {
    char* start = static_cast<char*>(encoded) + layout.bytes(first);
    const size_t bytes = layout.bytes(length);
    std::memcpy(start, &pattern, std::min(size, bytes));
    for (size_t done = size; done < bytes; done *= 2) {
      std::memcpy(start + done, start, std::min(done, bytes - done));
    }
  });
}

SEXP convert_vector(SEXP x, Layout layout, SEXPTYPE type) {
  Keep keep;
  layout.padded = false;
  if (layout.scalar == storage_of(type)) {
    SEXP result = keep(new_vector(type, count_of(x)));
    encode_vector(x, layout, writable_values(result).data);
    return result;
  }
  std::vector<double> encoded(layout.bytes(count_of(x)) / sizeof(double) + 1);
  encode_vector(x, layout, encoded.data());
  return decode_vector(encoded.data(), layout, count_of(x), type);
}

}  // namespace anygpu
