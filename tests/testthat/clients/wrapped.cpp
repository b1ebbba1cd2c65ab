// A client of the C++ wrapper, with no Rcpp.
#include <dlfcn.h>

#include <anygpu.hpp>
#include <chrono>
#include <thread>

using anygpu::Array;
using anygpu::guard;
using anygpu::Kernel;
using anygpu::Range;

namespace {

int destroyed = 0;
struct Witness {
  ~Witness() { ++destroyed; }
};

SEXP list_of(std::initializer_list<Array> arrays) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(arrays.size())));
  R_xlen_t i = 0;
  for (const Array& array : arrays) SET_VECTOR_ELT(list, i++, array.to_host());
  UNPROTECT(1);
  return list;
}

template <class T>
bool survives(const std::vector<T>& values) {
  return Array(values).template read<T>() == values;
}

// Stands for another library, which finds OpenCL by itself.
template <class Result, class... Arguments>
Result opencl(const char* name, Arguments... arguments) {
  void* function = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

}  // namespace

extern "C" {

SEXP destroyed_count() { return Rf_ScalarInteger(destroyed); }

SEXP repeat_in_place(SEXP kernel, SEXP x, SEXP times) {
  return guard([&] {
    const Witness witness;
    const Kernel step(kernel);
    Array array(x);
    for (int i = 0; i < Rf_asInteger(times); ++i) step(anygpu::inplace(array));
    return array.to_r();
  });
}

SEXP values_stay(SEXP kernel) {
  return guard([&] {
    const Kernel step(kernel);
    Array array = Array::zeros<int>(3);
    const Array copy = array;
    step(anygpu::inplace(array));
    SEXP seen = PROTECT(array.to_r());
    step(anygpu::inplace(array));
    SEXP list = list_of({copy, Array(seen), array});
    UNPROTECT(1);
    return list;
  });
}

SEXP every_argument() {
  return guard([&] {
    const char* const outputs[] = {"ids", "sums", nullptr};
    const char* const defines[] = {"TENS", "10", nullptr};
    const Kernel kernel(
        {"#include <anygpu.cl>\n"
         "typedef struct { int a; float b; } pair;"
         "kernel void k(global int *ids, global float *x, global float *sums, local float *shared,"
         "              float2 lanes, pair p, long n) {"
         "  size_t i = get_global_id(0) - 1, j = get_global_id(1), at = i + 2 * j;"
         "  ids[at] += get_global_id(0) + TENS * j;"
         "  shared[get_local_id(0)] = x[at];"
         "  barrier(CLK_LOCAL_MEM_FENCE);"
         "  sums[j] = shared[0] + shared[1] + lanes.y + p.a + p.b + n + sizeof(real);"
         "}",
         nullptr, nullptr, nullptr, outputs, defines, "-cl-mad-enable"});
    const struct {
      int a;
      float b;
    } pair{100, 0.5F};
    const Array x(std::vector<float>{1, 2, 3, 4, 5, 6});
    Array ids;
    Array sums;
    kernel(Range().global({2, 3}).local({2, 1}).offset({1, 0}).real<float>(),
           anygpu::output(ids, {2, 3}, 1000), x, anygpu::unset_output(sums, 3), anygpu::local(2),
           std::vector<double>{0, 20}, anygpu::bytes(pair), int64_t{3000});
    return list_of({ids, sums});
  });
}

SEXP types_survive() {
  return guard([&] {
    const int64_t large = anygpu::device_id() == 0 ? int64_t{1} << 53 : INT64_MAX;
    const bool converts = Array(std::vector<int>{1, -2}).read<float>() == std::vector<float>{1, -2};
    return Rf_ScalarLogical(converts && survives<float>({0.1F, -2}) && survives<double>({0.1}) &&
                            survives<int8_t>({-128}) && survives<uint8_t>({255}) &&
                            survives<uint16_t>({65535}) && survives<int>({INT32_MIN, 7}) &&
                            survives<uint32_t>({UINT32_MAX}) && survives<int64_t>({large}) &&
                            survives<float>({}));
  });
}

SEXP pass_huge_scalar(SEXP kernel) {
  return guard([&] {
    const Kernel takes_long(kernel);
    takes_long((int64_t{1} << 53) + 1);
    return R_NilValue;
  });
}

SEXP borrow_as_int(SEXP x) {
  return guard([&] { return Rf_ScalarLogical(Array(x).borrow<int>() != nullptr); });
}

// Gives `to` the first value of `from`.
SEXP copy_by_borrowing(SEXP from, SEXP to) {
  return guard([&] {
    const Array source(from);
    Array target(to);
    opencl<int>("clEnqueueCopyBuffer", anygpu::borrow_opencl(source).queue, source.borrow<int>(),
                target.borrow_for_writing<int>(), size_t{0}, size_t{0}, sizeof(int), 0U, nullptr,
                nullptr);
    return target.to_r();
  });
}

// The fill is held back, so a read that does not wait for the borrowed queue sees zeros.
SEXP fill_late(SEXP length) {
  return guard([&] {
    Array array = Array::zeros<int>(static_cast<size_t>(Rf_asInteger(length)));
    const anygpu_opencl lent = anygpu::borrow_opencl();
    anygpu_buffer buffer = array.borrow_for_writing<int>();
    array.read<int>();
    anygpu::finish();
    void* gate = opencl<void*>("clCreateUserEvent", lent.context, nullptr);
    const int seven = 7;
    opencl<int>("clEnqueueFillBuffer", lent.queue, buffer, &seven, sizeof seven, size_t{0},
                array.size() * sizeof seven, 1U, &gate, nullptr);
    std::thread([gate] {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      opencl<int>("clSetUserEventStatus", gate, 0);
      opencl<int>("clReleaseEvent", gate);
    }).detach();
    return array.to_host();
  });
}
}
