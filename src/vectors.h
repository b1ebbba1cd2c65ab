// R's numeric vectors, seen as the core's Values.
#pragma once

#include <functional>

#include "array/array.h"
#include "boundary.h"

namespace anygpu {

// Logical, integer, double, complex or raw.
bool has_numbers(SEXP x);
// False for a factor and for bit64's integer64, whose storage is not their value.
bool means_its_numbers(SEXP x);
// "a list", "text", "a factor"
std::string describe_kind(SEXP x);

Scalar storage_of(SEXPTYPE type);
SEXPTYPE r_type_of(Scalar scalar);
// A complex number counts as two.
inline size_t numbers_per_item(SEXPTYPE type) { return type == CPLXSXP ? 2 : 1; }
size_t count_of(SEXP x);

// An unset vector of `count` numbers. Not protected.
SEXP new_vector(SEXPTYPE type, size_t count);
Values writable_values(SEXP x);

// Visits the values of any vector: whole, or in slabs if it has no memory of its own, like 1:n.
void each_slab(SEXP x, const std::function<void(size_t first, const Values&)>& visit);

// These throw Misfit, and give vectors that have no attributes and are not protected.
Array upload_vector(SEXP x, const std::shared_ptr<Context>& context, Layout layout);
SEXP download_vector(const Array& array, SEXPTYPE type);
void encode_vector(SEXP x, Layout layout, void* encoded);
SEXP decode_vector(const void* encoded, Layout layout, size_t count, SEXPTYPE type);
void fill_encoded(SEXP one, Layout layout, void* encoded, size_t count);
// The values that `x` would have after a visit to a device as `layout`.
SEXP convert_vector(SEXP x, Layout layout, SEXPTYPE type);

// Runs `work`, and reports a Misfit as an error about the variable `name`.
template <class Work>
auto naming_misfits(const std::string& name, Work work) {
  try {
    return work();
  } catch (const Misfit& misfit) {
    misfit.report("`" + name + "`");
  }
}

}  // namespace anygpu
