#include "linalg/clblast.h"

#include <algorithm>

#include "linalg/moves.h"
#include "opencl/quiet.h"
#include "system/library.h"

namespace anygpu {
namespace {

#if defined(_WIN32)
constexpr std::array library_names = {"clblast.dll"};
#elif defined(__APPLE__)
constexpr std::array library_names = {"libclblast.dylib", "/opt/homebrew/lib/libclblast.dylib"};
#else
constexpr std::array library_names = {"libclblast.so.1"};
#endif

// From clblast_c.h.
constexpr int column_major = 102;
constexpr int as_it_is = 111;
constexpr int transposed = 112;

template <class Real>
struct Functions {
  int (*workspace)(int, int, int, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t,
                   size_t, cl_command_queue*, size_t*) = nullptr;
  int (*multiply)(int, int, int, size_t, size_t, size_t, Real, cl_mem, size_t, size_t, cl_mem,
                  size_t, size_t, Real, cl_mem, size_t, size_t, cl_command_queue*, cl_event*,
                  cl_mem) = nullptr;
};

Functions<float> singles;
Functions<double> doubles;

bool bind(const char* name) {
  // Never closed: it keeps programs of the drivers'.
  const Library& library = *new Library(name);
  const bool is_whole = library.is_open() &&
                        library.bind(singles.workspace, "CLBlastSGemmTempBufferSize") &&
                        library.bind(doubles.workspace, "CLBlastDGemmTempBufferSize") &&
                        library.bind(singles.multiply, "CLBlastSgemmWithTempBuffer") &&
                        library.bind(doubles.multiply, "CLBlastDgemmWithTempBuffer");
  if (!is_whole) delete &library;
  return is_whole;
}

// A matrix in the terms of BLAS.
struct Operand {
  explicit Operand(const Matrix& matrix)
      : form(matrix.down == 1 ? as_it_is : transposed),
        first(static_cast<size_t>(matrix.first)),
        stride(static_cast<size_t>(matrix.down == 1 ? matrix.across : matrix.down)) {
    // A lone column may have any step.
    if (matrix.down == 1) stride = std::max(stride, matrix.rows);
  }

  int form;
  size_t first;
  size_t stride;
};

template <class Real>
int call(const Functions<Real>& functions, const Product& product, const Buffer& workspace) {
  const Operand a(product.a);
  const Operand b(product.b.t());
  const Operand c(product.c);
  cl_command_queue queue = product.c.context()->queue();
  return functions.multiply(
      column_major, a.form, b.form, product.c.rows, product.c.columns, product.depth(),
      product.into == Into::subtract ? -1 : 1, product.a.array.buffer().memory(), a.first, a.stride,
      product.b.array.buffer().memory(), b.first, b.stride, 1, product.c.array.buffer().memory(),
      c.first, c.stride, &queue, nullptr, workspace.memory());
}

}  // namespace

bool has_clblast() {
  static const bool is_bound = std::any_of(library_names.begin(), library_names.end(), bind);
  return is_bound;
}

std::optional<size_t> clblast_workspace(const Product& product) {
  const Operand a(product.a);
  const Operand b(product.b.t());
  const Operand c(product.c);
  if (!has_clblast() || product.c.layers > 1 || c.form != as_it_is) return std::nullopt;
  // Its kernels count places in an int.
  for (const Matrix* matrix : {&product.a, &product.b, &product.c}) {
    if (matrix->array.count() >= size_t{1} << 30) return std::nullopt;
  }
  cl_command_queue queue = product.c.context()->queue();
  size_t bytes = 0;
  const Quiet quiet;
  const int code = (product.c.is_single() ? singles.workspace : doubles.workspace)(
      column_major, a.form, b.form, product.c.rows, product.c.columns, product.depth(), a.first,
      a.stride, b.first, b.stride, c.first, c.stride, &queue, &bytes);
  return code == cl::SUCCESS ? std::optional(bytes) : std::nullopt;
}

void multiply_by_clblast(const Product& product, size_t workspace) {
  // Some of its kernels read the result even to replace it, and would keep an old NaN.
  if (product.into == Into::replace) fill(product.c, 0);
  Context& context = *product.c.context();
  const Buffer room(product.c.context(), std::max<size_t>(workspace, 1));
  context.perform(Work::launch, "CLBlast", 0, [&] {
    const Quiet quiet;
    const int code =
        product.c.is_single() ? call(singles, product, room) : call(doubles, product, room);
    context.submit();
    check(code, "multiply with CLBlast");
  });
}

}  // namespace anygpu
